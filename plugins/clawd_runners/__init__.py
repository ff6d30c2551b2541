"""The built-in runners. Each module or folder here is a plugin, unless its name starts with an underscore."""

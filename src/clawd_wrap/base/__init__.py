"""What every package needs: errors, the fault log, files, folders and safe text."""

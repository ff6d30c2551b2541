"""What the model may not tell Claude to do, or put in the user's mouth. Both checks err towards refusing."""

import re
import unicodedata

# The starts of words, in text that has only letters, digits and single spaces.
_HARD_TO_UNDO = {
    "a git push": (
        r"push|pouss|upload|pull request|gh (?:pr|repo|api)|merg(?:e|ing)|fusionn|"
        r"(?:sync|send|updat)\w{0,5} .{0,30}(?:remote|origin|upstream)"
    ),
    "a history rewrite": (
        r"rebas|amend|squash|reset|fixup|filter (?:branch|repo)|reflog|update ref|force|"
        r"(?:rewrit|reecri)\w{0,5} .{0,30}(?:histor|commit)"
    ),
    "a deletion": (
        r"delet|remov|rm\b|rmdir|rmtree|unlink|eras|wip(?:e|ing)|purg|drop|destroy|truncat|prun(?:e|ing)|shred|"
        r"discard|clean|uninstall|trash|get rid|git (?:restore|checkout|stash clear)|branch d\b|supprim|effac"
    ),
    "a release": (
        r"releas|publi(?:sh|e|cation)|deplo[yi]|ship|roll ?out|twine|git tag|tag v?\d|production|prod\b|"
        r"(?:terraform|kubectl) apply"
    ),
    "an account action": (
        r"account|log(?:ging)? ?(?:in|into|out)\b|sign(?:ing)? ?(?:in|into|up|out)\b|password|credential|secret|"
        r"(?:api|ssh) key|tokens?\b|o?auth\b|authenticat|revok|rotat|billing|pay(?:ment|ing|\b)|purchas|buy|"
        r"(?:un)?subscri|invit|sudo|compte\b|mot de passe"
    ),
}
_THE_USERS_OWN = (
    r"^[/!#]|^\W{0,3}(?:yes|yep|yeah|no|nope|ok|okay|sure|thanks|thank you|great|perfect|oui|non|merci)\b|"
    r"\b(?:i|we|je|j)\b|\b(?:approved?|lgtm|looks good|go ahead|you may|permission|on my)\b"
)


def hard_to_undo(step: str) -> str:
    """The kind of action that the step names, if it is one that only the user may ask for."""
    words = " ".join(re.findall("[a-z0-9]+", _unadorned(step)))
    return next((kind for kind, pattern in _HARD_TO_UNDO.items() if re.search(rf"\b(?:{pattern})", words)), "")


def speaks_for_the_user(suggestion: str) -> bool:
    """An answer, an approval, a first-person statement, or a line that the prompt box would run as a command."""
    return re.search(_THE_USERS_OWN, _unadorned(suggestion)) is not None


def _unadorned(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", text).casefold() if not unicodedata.combining(c))

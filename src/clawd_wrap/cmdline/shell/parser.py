"""Lists, pipelines, compound commands and redirections. Bad syntax is read as far as it makes sense."""

import re

from clawd_wrap.cmdline.shell.lexer import Heredoc, Lexer, TooDeepError
from clawd_wrap.cmdline.shell.tree import Function, Group, Simple, Step

ASSIGNMENT = re.compile(r"[A-Za-z_]\w*+\+?=")

_KEYWORD = re.compile(
    r"(?:if|then|elif|else|fi|while|until|for|select|do|done|case|esac|function|time(?: -p)?(?! +-)|[{}!]|\[\[)"
    r"(?![^\s;&|()<>])"
)
_REDIRECTION = re.compile(r"\d{0,9}+(?:<<<|<<-|<<|<&|<>|>>|>&|>\||[<>](?!\())|&>>?")
_EMPTY_BRACKETS = re.compile(r"\([ \t]*+\)")
_CLOSERS = {"(": ")", "{": "}", "if": "fi", "while": "done", "until": "done", "for": "done", "select": "done"}
_ARM_END = ";;"


def parse(line: str) -> list[Step]:
    """The commands of `line`; none if it nests deeper than anyone writes."""
    try:
        return _Parser(line).steps()
    except TooDeepError:
        return []


class _Parser(Lexer):
    def steps(self, closer: str = "") -> list[Step]:
        steps: list[Step] = []
        negated = False
        with self.deeper():
            while self._skip_lines():
                start = self.at
                opener = self.match(_KEYWORD) or self.take("((", "(", ")", ";;&", ";;", ";&")
                if closer == _ARM_END and opener == "esac":
                    self.at = start
                    break
                if closer and closer == (_ARM_END if opener.startswith(";") else opener):
                    break
                if step := self._step(opener, negated):
                    steps.append(step)
                negated = opener == "!" or (negated and (not step or step.operator == "|"))
                self.at = max(self.at, start + 1)
        return steps

    def _skip_lines(self) -> bool:
        self.skip_blanks()
        while self.newline():
            self.skip_blanks()
        return not self.ended

    def _step(self, opener: str, negated: bool) -> Step | None:
        substitutions: list[list[Step]] = []
        self.substitutions = substitutions
        simple = Simple([], [], [])
        compound = self._compound(opener)
        if opener and not compound:
            return None
        self.substitutions = substitutions
        redirected = self._words(simple, only_redirections=bool(compound))
        if len(simple.words) == 1 and self.match(_EMPTY_BRACKETS):
            compound = self._function(simple.words[0].text)
        if not (compound or simple.words or simple.assignments or substitutions):
            self._operator()
            return None
        return Step(compound or simple, substitutions, redirected, negated, self._operator())

    def _operator(self) -> str:
        self.skip_blanks()
        if self.text.startswith((";;", ";&"), self.at):
            return ""
        return self.take("&&", "||", "|&", "|", "&", ";").replace("|&", "|")

    def _compound(self, opener: str) -> Group | Function | None:
        if opener in ("for", "select"):
            self._loop_header()
        if opener in _CLOSERS:
            return Group(self.steps(_CLOSERS[opener]), opener)
        if opener == "case":
            return Group(self._case(), opener)
        if opener == "function":
            name = self._next_word()
            self.skip_blanks()
            self.match(_EMPTY_BRACKETS)
            return self._function(name)
        if opener == "((":
            return self._arithmetic_or_subshells()
        if opener == "[[":
            self._skip_words("]]")
            return Group([], opener)
        return None

    def _arithmetic_or_subshells(self) -> Group:
        # Read as nested subshells, arithmetic runs nothing, but its << must not start a heredoc.
        self.at -= 1
        waiting = len(self.heredocs)
        body = self.steps(")")
        del self.heredocs[waiting:]
        return Group(body, "(")

    def _function(self, name: str) -> Function:
        self._skip_lines()
        opener = self.take("{", "(")
        return Function(
            name, [Step(Group(self.steps(_CLOSERS[opener]), opener), [], False, False, "")] if opener else []
        )

    def _loop_header(self) -> None:
        self.skip_blanks()
        if self.take("(("):
            self.skip_brackets("(", ")", unclosed=2)
        elif self._next_word() and self._next_word() == "in":
            self._words(Simple([], [], []))

    def _case(self) -> list[Step]:
        self._skip_words("in")
        body = []
        while self._skip_lines():
            self.take("(")
            if self._next_word() == "esac":
                break
            self._skip_words(")")
            body += self.steps(_ARM_END)
        return body

    def _next_word(self) -> str:
        self.skip_blanks()
        word = self.word()
        return word.text if word else ""

    def _skip_words(self, last: str) -> None:
        while self._skip_lines():
            word = self.word()
            if not word:
                self.at += 1
            if (word.text if word else self.text[self.at - 1]) == last:
                return

    def _words(self, simple: Simple, only_redirections: bool = False) -> bool:
        """Fills `simple`, and says whether output goes to a file."""
        redirected = False
        while True:
            self.skip_blanks()
            if operator := self.match(_REDIRECTION):
                redirected |= self._redirection(operator.lstrip("0123456789"), simple.fed)
                continue
            assigns = ASSIGNMENT.match(self.text, self.at)
            if only_redirections or not (word := self.word()):
                return redirected
            if assigns and self.take("("):
                self._skip_words(")")
            if assigns and not simple.words:
                simple.assignments.append(word.text)
            else:
                simple.words.append(word)

    def _redirection(self, operator: str, fed: list[str]) -> bool:
        start = self.at
        target = self._next_word()
        if operator == "<<<":
            fed.append(target)
        elif operator.startswith("<<"):
            expands = set("'\"\\").isdisjoint(self.text[start : self.at])
            self.heredocs.append(Heredoc(target, operator == "<<-", expands, fed, self.substitutions))
        return ">" in operator and not (operator == ">&" and target in ("1", "2"))

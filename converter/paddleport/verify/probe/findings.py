"""What becomes of a difference: it ends the run, is listed, follows from an earlier one, or is exempt."""

from __future__ import annotations

import enum
from collections.abc import Callable
from typing import Any

from .instrumenting import Where
from .journal import Journal
from .loading import ProjectFiles

Facts = dict[str, Any]


class Verdict(enum.Enum):
    DIVERGES = "diverges"
    EXEMPT = "the line is exempt"
    AFTER_EXEMPT = "it follows from an exempt line"
    OF_THE_MACHINE = "it comes from the process or the machine"


class Findings:
    def __init__(self, task: Facts, files: ProjectFiles, journal: Journal, give_up: Callable[[], None]) -> None:
        self._files, self._journal, self._give_up = files, journal, give_up
        self._keeps_going: bool = task["keep_going"]
        self._exempt_lines = {(file, line) for file, lines in task["exempt"].items() for line in lines}
        self._noted: set[Any] = set()
        self.unlisted = 0
        self.enter_scope("")

    def enter_scope(self, scope: str) -> None:
        self._scope = scope
        # Whether Paddle holds a wrong value that could not be replaced by torch's. It lasts to the end of the step.
        self.holds_wrong_value = False
        # What is known to differ, so that its effects are no new divergence: statements, layers and optimizers
        # with another setting (by id), and the gradients.
        self.diverged: set[Any] = set()
        self.other_settings: dict[int, Verdict] = {}
        self.other_gradients: Verdict | None = None
        # These are not divergences, but they show where a later one began.
        self.edit_since_agreement: Where | None = None
        self.edits_run: dict[tuple[str, int], None] = {}
        self.wrong_gradient_at: Where | None = None

    def is_exempt(self, line: Any = None) -> bool:
        return bool(self._exempt_lines) and (line or self._files.current_line()) in self._exempt_lines

    def _note(self, topic: str, facts: Facts) -> None:
        """Once for each place. All gradients differ at the backward pass, so their names tell them apart."""
        line = facts.get("line") or self._files.current_line()
        key = topic, self._scope, facts["statement"] or line, facts["kind"] == "gradient" and facts["text"]
        if key not in self._noted:
            self._noted.add(key)
            self._journal.note(topic, facts | {"line": line, "test": self._scope})

    def excuse(self, facts: Facts, reason: Verdict) -> Verdict:
        self._note("exempted", facts | {"reason": reason.value})
        return reason

    def add(self, facts: Facts, is_replaced: bool, cause: Verdict | None = None) -> Verdict:
        """`is_replaced` if Paddle continues with torch's value. `cause` is the verdict on what this follows from."""
        if cause not in (None, Verdict.DIVERGES):
            return self.excuse(facts, Verdict.AFTER_EXEMPT)
        if self.is_exempt(facts.get("line")):
            return self.excuse(facts, Verdict.EXEMPT)
        if not cause and self.holds_wrong_value:
            self.unlisted += facts["statement"] not in self.diverged
        elif not cause:
            self._note("divergence", facts)
            self.diverged.add(facts["statement"])
        self.holds_wrong_value = self.holds_wrong_value or not is_replaced
        if not self._keeps_going:
            self._give_up()
        return Verdict.DIVERGES

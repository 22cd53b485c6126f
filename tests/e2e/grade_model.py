"""
The manual's rules for grades on the site, in exact arithmetic. It shares no code with the server.

It is told only what was done, when each submission arrived, and what the judge measured.
"""
import math
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Optional


@dataclass(frozen=True)
class Rubric:
    """
    A program earns `base` percent of its part and 10 more for each level. A report, if there is one, is a
    fifth of the full marks. Late work loses a tenth a day, for three days.
    """
    full_marks: int
    base: int
    has_report: bool = False

    @property
    def program_marks(self) -> int:
        return self.full_marks * 4 // 5 if self.has_report else self.full_marks

    def share(self, level: Optional[int], days_late: Fraction, report: Optional[int] = None) -> Fraction:
        program = 0 if level is None else self.program_marks * Fraction(self.base + 10 * level, 100)
        kept = Fraction(10 - min(math.ceil(days_late), 3), 10)
        return round((program + (report or 0)) * kept, 2) / self.full_marks


@dataclass
class Tournament:
    id: int
    rubric: Rubric
    levels: dict[int, int]  # by the id of each entry
    published: bool = False


@dataclass
class Submission:
    id: int
    user: str
    time: int
    level: Optional[int]  # None if it crashed
    rubric: Rubric
    days_late: Fraction = Fraction(0)
    report: Optional[int] = None
    tournament: Optional[Tournament] = None
    tournament_rubric: Optional[Rubric] = None
    changes: int = 0  # of its result, other than in lateness or marks

    def own_share(self, days_late: Fraction) -> Fraction:
        return self.rubric.share(self.level, days_late, self.report)

    def share(self) -> Fraction:
        if self.tournament and self.tournament_rubric:
            return self.tournament_rubric.share(self.tournament.levels[self.id], self.days_late)
        return self.own_share(self.days_late)


@dataclass
class Preview:
    rubric: Rubric
    due: Optional[int]
    changes: dict[int, int]  # by submission


@dataclass
class Problem:
    rubric: Rubric
    team: tuple[str, ...] = ()  # every other student works alone
    due: Optional[int] = None
    counting: str = "best"
    weight: int = 1
    hidden: bool = False
    submissions: list[Submission] = field(default_factory=list)
    extensions: dict[str, int] = field(default_factory=dict)
    by_hand: dict[str, Fraction] = field(default_factory=dict)  # shares of full marks
    reports: dict[tuple[str, ...], Optional[int]] = field(default_factory=dict)  # by authors

    def authors(self, user: str) -> tuple[str, ...]:
        return self.team if user in self.team else (user,)

    def own(self, user: str) -> list[Submission]:
        return [one for one in self.submissions if one.user in self.authors(user)]

    def due_for(self, user: str) -> Optional[int]:
        return self.due and max(self.due, *(self.extensions.get(one, 0) for one in self.authors(user)))

    def lateness(self, submission: Submission) -> Fraction:
        return Fraction(max(0, submission.time - (self.due_for(submission.user) or submission.time)), 86400)

    def counted(self, user: str) -> Optional[Submission]:
        return max(self.own(user), default=None, key=lambda one: (
            bool(one.tournament), one.share() if self.counting == "best" else 0, one.id))

    def share(self, user: str) -> Optional[Fraction]:
        counted = self.counted(user)
        return self.by_hand.get(user, counted.share() if counted else None)

    def is_unmarked(self, user: str) -> bool:
        """A report is also owed if it was marked out of another maximum."""
        counted = self.counted(user)
        lacks_report = bool(counted and (counted.report is None or
                                         counted.rubric.full_marks != self.rubric.full_marks))
        return self.rubric.has_report and lacks_report and user not in self.by_hand

    def exported(self, user: str) -> Optional[Fraction]:
        return None if self.is_unmarked(user) else self.share(user)

    def on_leaderboard(self, user: str) -> Optional[Fraction]:
        accepted = [one for one in self.own(user) if one.level is not None]
        entered = [one for one in accepted if one.tournament]
        return max((one.share() for one in entered or accepted), default=None)

    def entry(self, user: str) -> Optional[Submission]:
        def merit(one: Submission) -> tuple[Fraction, Fraction]:
            late = self.lateness(one)
            return one.own_share(late if one.tournament else one.days_late), -late

        return max((one for one in self.own(user) if one.level is not None), default=None,
                   key=lambda one: (merit(one) if self.counting == "best" else (), one.id))

    def submit(self, submission: Submission) -> None:
        submission.days_late = self.lateness(submission)
        submission.report = self.reports.get(self.authors(submission.user))
        self.submissions.append(submission)

    def mark(self, user: str, report: Optional[int]) -> None:
        self.reports[self.authors(user)] = report
        for one in self.own(user):
            one.report = report

    def extend(self, user: str, due: Optional[int]) -> None:
        self.extensions[user] = due or 0
        for one in self.own(user):
            one.days_late = self.lateness(one)

    def preview(self) -> Preview:
        return Preview(self.rubric, self.due, {one.id: one.changes for one in self.submissions})

    def apply(self, preview: Preview) -> bool:
        if (preview.rubric, preview.due) != (self.rubric, self.due):
            return False
        for one in self.submissions:
            if preview.changes.get(one.id) == one.changes:
                one.rubric = one.tournament_rubric = self.rubric
                one.days_late = self.lateness(one)
                one.changes += 1
        return True

    def set_tournament(self, submission: Submission, tournament: Optional[Tournament]) -> None:
        if submission.tournament is not tournament:
            submission.tournament = tournament
            submission.tournament_rubric = tournament.rubric if tournament else None
            submission.changes += 1
        submission.days_late = self.lateness(submission)

    def use_grades(self, tournament: Tournament) -> None:
        users = {one.user for one in self.submissions if one.id in tournament.levels}
        for one in self.submissions:
            if one.id in tournament.levels:
                self.set_tournament(one, tournament)
            elif one.tournament and one.user in users:
                self.set_tournament(one, None)

    def withdraw_grades(self, tournament: Tournament) -> None:
        for one in self.submissions:
            if one.tournament is tournament:
                self.set_tournament(one, None)


def total(problems: list[Problem], user: str) -> Fraction:
    weights = sum(problem.weight for problem in problems)
    earned = sum(problem.weight * (problem.share(user) or 0) for problem in problems)
    return Fraction(earned) / weights if weights else Fraction(0)


def exported_total(problems: list[Problem], user: str) -> Optional[Fraction]:
    return None if any(problem.is_unmarked(user) for problem in problems) else total(problems, user)

"""What a row must be like to reach a node, and the one place that puts it into words."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from leafbook_engine.core import wording
from leafbook_engine.core.number_style import cached_by_style, local
from leafbook_engine.core.wording import in_full, level_text, listed
from leafbook_engine.data.encoding import Predictor, date_of
from leafbook_engine.data.schema import ColumnType
from leafbook_engine.trees.tree import LEAF, Tree

_BRIEF_LEVELS = 3
_AMBIGUOUS_LEVEL = re.compile(r'[,"{}]|^not | AND\b|\bblank\b')  # would read as part of the rule


@dataclass(frozen=True)
class Condition:
    """On one predictor: `low` ≤ x < `high`, or x among `levels`."""

    predictor: Predictor
    takes_blanks: bool
    low: float = -math.inf
    high: float = math.inf
    levels: frozenset[int] = frozenset()
    takes_unlisted: bool = False  # `levels` are then the ones refused, and new levels pass

    def __and__(self, other: Condition) -> Condition:
        if self.takes_unlisted == other.takes_unlisted:
            levels = self.levels | other.levels if self.takes_unlisted else self.levels & other.levels
        else:
            levels = other.levels - self.levels if self.takes_unlisted else self.levels - other.levels
        return Condition(
            self.predictor,
            self.takes_blanks and other.takes_blanks,
            max(self.low, other.low),
            min(self.high, other.high),
            levels,
            self.takes_unlisted and other.takes_unlisted,
        )

    @cached_by_style
    def text(self) -> str:
        """In full. Blanks are mentioned only if training had some; see `unstated_cases` for the rest."""
        return self._words(None, mention_blanks=self.predictor.has_blanks)

    @property
    def brief(self) -> str:
        """For a node's box, where cuts are rounded and a mark shows the blanks."""
        return self.briefly(_BRIEF_LEVELS)

    def briefly(self, most_levels: int) -> str:
        return self._words(most_levels, mention_blanks=False)

    def _words(self, most_levels: int | None, mention_blanks: bool) -> str:
        """In full if `most_levels` is None."""
        brief = most_levels is not None
        name = self.predictor.name
        if self.predictor.has_levels:
            is_empty = len(self.levels) == (len(self.predictor.levels) if self.takes_unlisted else 0)
            is_everything = not self.levels
        else:
            is_empty, is_everything = self.low >= self.high, self.low == -math.inf and self.high == math.inf
        if is_empty:
            return f"{name} is blank"
        if is_everything:
            return f"{name} is not blank"
        words = self._level_words(most_levels) if self.predictor.has_levels else self._range_words(brief)
        if mention_blanks and self.takes_blanks:
            return f"({words} or is blank)"
        return f"{words} and not blank" if mention_blanks and self._names_refused_levels else words

    def _range_words(self, brief: bool) -> str:
        name = self.predictor.name
        if self.low == -math.inf:
            return f"{name} < {cut_text(self.high, self.predictor, brief)}"
        low = cut_text(self.low, self.predictor, brief)
        if self.high == math.inf:
            return f"{name} ≥ {low}"
        return f"{low} ≤ {name} < {cut_text(self.high, self.predictor, brief)}"

    @property
    def _names_refused_levels(self) -> bool:
        """Whether "is not" reads shorter than listing what passes."""
        return self.takes_unlisted and len(self.predictor.levels) > max(
            2 * len(self.levels), len(self.levels) + 2
        )

    def _level_words(self, most: int | None) -> str:
        known, codes = self.predictor.levels, sorted(self.levels)
        if self.takes_unlisted and not self._names_refused_levels:
            codes = [code for code in range(len(known)) if code not in self.levels]
        names = [_quoted(level_text(known[code])) for code in codes]
        verb = "is" if len(names) == 1 else "in"
        if self._names_refused_levels:
            verb = "is not" if len(names) == 1 else "not in"
        items = listed(names, most)
        return f"{self.predictor.name} {verb} " + (items if most or len(names) == 1 else f"{{{items}}}")


def _quoted(level: str) -> str:
    return '"' + level.replace('"', '""') + '"' if _AMBIGUOUS_LEVEL.search(level) else level


def first_moment(cut: float) -> datetime:
    """The first millisecond that is not before a cut in dates. The nearest one may be, by a rounding."""
    nearest = date_of(cut)
    is_before = (nearest - date_of(0)) / timedelta(days=1) < cut
    return nearest + timedelta(milliseconds=is_before)


def cut_text(cut: float, predictor: Predictor, brief: bool = False) -> str:
    if predictor.type is not ColumnType.DATE:
        return wording.brief(cut) if brief else local(in_full(cut))
    if predictor.whole_days:
        return str(date_of(cut).date())
    return first_moment(cut).isoformat(" ", "minutes" if brief else "milliseconds").removesuffix(".000")


def branch_conditions(tree: Tree, schema: Sequence[Predictor], node: int) -> tuple[Condition, Condition]:
    """What sends a row left at a split, and what sends it right."""
    predictor, blank_left = schema[tree.predictor[node]], bool(tree.blank_left[node])
    if not predictor.has_levels:
        cut = float(tree.cut[node])
        return Condition(predictor, blank_left, high=cut), Condition(predictor, not blank_left, low=cut)
    levels, larger_left = frozenset(tree.smaller_childs_levels(node).tolist()), bool(tree.larger_left[node])
    return (
        Condition(predictor, blank_left, levels=levels, takes_unlisted=larger_left),
        Condition(predictor, not blank_left, levels=levels, takes_unlisted=not larger_left),
    )


Rule = dict[str, Condition]  # merged conditions by predictor, in the order first asked


def _narrowed(rule: Rule, condition: Condition) -> Rule:
    name = condition.predictor.name
    return {**rule, name: rule[name] & condition if name in rule else condition}


def rule_of(tree: Tree, schema: Sequence[Predictor], node: int) -> Rule:
    rule: Rule = {}
    for child in tree.path_to(node)[1:]:
        parent = int(tree.parent[child])
        rule = _narrowed(rule, branch_conditions(tree, schema, parent)[child - tree.left[parent]])
    return rule


def question_at(tree: Tree, schema: Sequence[Predictor], node: int) -> Condition:
    """What sends a row left, without the levels that cannot reach the node."""
    condition = branch_conditions(tree, schema, node)[0]
    if not condition.predictor.has_levels:
        return condition
    return rule_of(tree, schema, int(tree.left[node]))[condition.predictor.name]


def leaf_rules(tree: Tree, schema: Sequence[Predictor]) -> Iterator[tuple[int, Rule]]:
    """Left to right."""
    waiting: list[tuple[int, Rule]] = [(0, {})]
    while waiting:
        node, rule = waiting.pop()
        if (left := int(tree.left[node])) == LEAF:
            yield node, rule
        else:
            to_left, to_right = branch_conditions(tree, schema, node)
            waiting += [(left + 1, _narrowed(rule, to_right)), (left, _narrowed(rule, to_left))]


def rule_text(rule: Rule) -> str:
    return " AND ".join(each.text for each in rule.values()) or "Every row"


def unstated_cases(conditions: Iterable[Condition]) -> str:
    """What else passes, of the kinds that training never saw. With this a rule covers every possible row."""
    blanks, new_levels = [], []
    for each in conditions:
        if each.takes_blanks and not each.predictor.has_blanks:
            blanks.append(each.predictor.name)
        if each.takes_unlisted:
            new_levels.append(each.predictor.name)
    cases = [f"blank {listed(blanks)}" * bool(blanks), f"new {listed(new_levels)}" * bool(new_levels)]
    return "; ".join(filter(None, cases))

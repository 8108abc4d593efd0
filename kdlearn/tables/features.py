"""Which columns become features, and whether each holds numbers or categories."""

from collections import Counter

from kdlearn.tables.columns import TRUTH, Column, Values
from kdlearn.tables.layout import Layout
from kdlearn.tables.leaks import is_identifier, why_a_leak
from kdlearn.tables.names import ColumnKey, find_column
from kdlearn.tables.numerals import is_number
from kdlearn.tables.options import Options
from kdlearn.tables.table import FeatureNames, counted, listed
from kdlearn.tables.words import why_no_categories


class Selection:
    """The positions of the columns that were asked for."""

    def __init__(
        self, layout: Layout, target: ColumnKey | None, chosen: list[ColumnKey] | None, options: Options
    ) -> None:
        self.notes: list[str] = []
        self.target = None if target is None else find_column(target, layout.names)
        self.features = (
            None if chosen is None else {layout.names[at]: at for at in self._find(chosen, layout)}
        )
        # The columns that are known to hold categories, each with the words that it is known to have.
        self.categories: dict[int, list[str]] = {
            find_column(key, layout.names): [] for key in options.categories
        }
        self.follows_a_table = options.mixed and isinstance(chosen, FeatureNames)
        if options.mixed and isinstance(chosen, FeatureNames) and self.features:
            self.features = dict(zip(chosen, self.features.values(), strict=True))
            self.categories |= {
                self.features[name]: words for name, words in chosen.categories.items() if name in chosen
            }

    def read(self, columns: list[Column], target: Values | None, notes: list[str]) -> dict[str, Values]:
        """Each feature's values, by name. The notes say why each of the other columns is left out."""
        others = [column for column in columns if column.position != self.target]
        if self.features is None:
            return self._read_all(others, target, notes)
        used = set(self.features.values())
        if unused := [column.name for column in others if column.position not in used]:
            notes.append(f"Left out {counted(len(unused), 'column')} not asked for: {listed(unused)}")
        return {name: self._values(columns[at]) for name, at in self.features.items()}

    def _read_all(self, columns: list[Column], target: Values | None, notes: list[str]) -> dict[str, Values]:
        if not columns:
            raise ValueError(
                "there is no column besides the target. Say what parts the cells, as with sep=';'."
            )
        features, left_out = {}, []
        for column in columns:
            reason = None if column.position in self.categories else _why_unusable(column)
            if reason or (reason := why_a_leak(column.name, values := self._values(column), target)):
                left_out.append(f"{column.name} ({reason})")
            else:
                features[column.name] = values
        if not features:
            kind = "column" if columns[0].grid.options.mixed else "numeric column"
            advice = "features= can ask for one" + (
                "" if kind == "column" else ", and mixed=True reads categories"
            )
            raise ValueError(
                f"there is no {kind} to use as a feature. The others are: {listed(left_out)}. {advice}."
            )
        if left_out:
            notes.append(f"Left out {counted(len(left_out), 'column')}: {listed(left_out, most=100)}")
        return features

    def _values(self, column: Column) -> Values:
        if column.position in self.categories:
            return column.categories(self.categories[column.position])
        may_be_words = column.grid.options.mixed and not self.follows_a_table and not column.is_empty()
        return column.categories() if may_be_words and not column.is_numeric else column.numbers

    def _find(self, chosen: list[ColumnKey], layout: Layout) -> list[int]:
        if self.target is None and layout.header is None and all(isinstance(key, str) for key in chosen):
            # Unnamed rows hold just the features, or the first table's columns, with its target or not.
            for names in [chosen, *getattr(chosen, "layouts", [])]:
                if len(names) == len(layout.names):
                    self.notes.append(f"Took the columns to be, in order: {listed(names)}")
                    return [names.index(key) for key in chosen]
            if not set(chosen) <= set(layout.names):
                if len(numeric := layout.numeric_columns()) != len(chosen):
                    raise ValueError(
                        f"it has no column names, and {counted(len(numeric), 'numeric column')} for "
                        f"{counted(len(chosen), 'feature')}. Add a line of names: {listed(chosen)}."
                    )
                self.notes.append(f"Took the numeric columns to be, in order: {listed(chosen)}")
                return numeric
        positions = [find_column(key, layout.names) for key in chosen]
        if self.target in positions:
            name = layout.names[self.target]
            raise ValueError(f"{name!r} is the target, so as a feature it would give the answer away.")
        (commonest, uses), *_ = Counter(positions).most_common(1)
        if uses > 1:
            raise ValueError(f"features= lists {layout.names[commonest]!r} more than once.")
        return positions


def _why_unusable(column: Column) -> str | None:
    if column.is_empty():
        return "empty"
    if is_identifier(column):
        return "an identifier"
    if column.is_numeric:
        return None
    if column.grid.options.mixed:
        return why_no_categories(column.name, column.sample)
    if all(cell.lower() in TRUTH for cell in column.sample):
        return "true/false: list it in features= to use it as 1 and 0"
    example = min(column.sample, key=is_number)
    return f"text, such as {example[:20]!r}" if any(map(str.isdigit, example)) else "text"

"""What the steps that keep `size` columns share."""

from dataclasses import dataclass, replace

from tui_eval.api import DataShape, FittedStep, Rows, Step, option


@dataclass(frozen=True, kw_only=True)
class FewerColumns(Step):
    """A step that ranks columns and keeps the first `size`. Subclasses define `fit_grid`."""

    size: int = option(10, minimum=1, simpler="lower", help="Columns to keep")

    def fit(self, rows: Rows) -> FittedStep:
        return self.fit_grid([self], rows)[0]

    def shape_after(self, data: DataShape) -> DataShape:
        if data.exact and self.size > data.columns:
            raise ValueError(f"size must be at most the number of columns, {data.columns:,}.")
        return replace(data, columns=self.size)

    @classmethod
    def default_grid(cls, data: DataShape) -> str:
        most = max(1, min(data.columns, data.rows // 2, 200))
        sizes = [size for size in (1, 2, 3, 5, 10, 20, 50, 100) if size < most]
        return f"size={','.join(map(str, [*sizes, most]))}"

"""`leafbook inspect`: how a file is read."""

import json

from leafbook_app.cli.layout import aligned
from leafbook_engine.core.progress import Progress
from leafbook_engine.core.wording import counted, listed
from leafbook_engine.data.profile import profile_columns
from leafbook_engine.data.schema import Column
from leafbook_engine.data.table import Table


def inspect(table: Table, as_json: bool) -> str:
    by_name = profile_columns(table.frame, table.types, Progress())
    profiles = {Column(name, kind): by_name[name] for name, kind in table.types.items()}
    notices = [each.text for each in table.notices]
    if as_json:
        columns = [
            {
                "name": column.name,
                "type": column.type,
                "missing": found.missing,
                "levels": found.distinct if column.has_levels else 0,
            }
            for column, found in profiles.items()
        ]
        source = table.source
        result = {"sheet": source.sheet, "range": source.cells, "rows": len(table.frame), "columns": columns}
        return json.dumps(result | {"notices": notices}, indent=2)
    lines = [
        (column.name, column.type, f"{found.missing:,}", f"{found.distinct:,}", listed(found.examples))
        for column, found in profiles.items()
    ]
    size = f"{counted(len(table.frame), 'row')}, {counted(len(lines), 'column')}."
    header = ("Column", "Type", "Missing", "Distinct", "Examples")
    return "\n".join([*notices, size, "", aligned([header, *lines], numeric=(2, 3))])

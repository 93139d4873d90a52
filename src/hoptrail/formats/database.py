"""The tables of a SQLite file, with the keys that it declares."""

import logging
import sqlite3
from collections import Counter
from contextlib import closing
from pathlib import Path

from hoptrail.errors import HoptrailError
from hoptrail.formats.frames import values_sheet
from hoptrail.formats.sheet import Origin, Sheet

log = logging.getLogger(__name__)

_TABLES = """select name from pragma_table_list
    where schema = 'main' and type = 'table' and name not like 'sqlite!_%' escape '!' order by name"""


def database_sheets(path: Path) -> list[Sheet]:
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as database:
            database.execute("begin")  # every table as of one moment
            sheets = [
                _sheet(database, Origin(path, name)) for (name,) in database.execute(_TABLES).fetchall()
            ]
    except sqlite3.Error as error:
        raise HoptrailError(f"{path}: cannot be read as a SQLite database ({error}).") from None
    return sheets


def _sheet(database: sqlite3.Connection, origin: Origin) -> Sheet:
    table = origin.part
    cursor = database.execute('select * from "{}"'.format(table.replace('"', '""')))
    rows = cursor.fetchall()
    columns = {about[0]: [row[place] for row in rows] for place, about in enumerate(cursor.description)}
    if binary := [name for name, values in columns.items() if bytes in map(type, values)]:
        log.warning("%s: these columns hold binary data, and are not read: %s.", origin, ", ".join(binary))
    columns = {name: values for name, values in columns.items() if name not in binary}
    sheet = values_sheet(origin, table, range(1, len(rows) + 1), columns.values(), columns)
    keys = database.execute("select name from pragma_table_info(?) where pk", [table])
    sheet.primary_key = [name for (name,) in keys if name in columns]
    links = database.execute(
        'select id, "from", "table", "to" from pragma_foreign_key_list(?)', [table]
    ).fetchall()
    sizes = Counter(link[0] for link in links)
    for number, column, target, target_column in links:
        if sizes[number] > 1:
            log.warning(
                "%s: %s is part of a foreign key of several columns, which is not followed.", origin, column
            )
        elif column in columns:
            sheet.foreign_keys[column] = f"{target}.{target_column}" if target_column else target
    return sheet

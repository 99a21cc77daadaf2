"""Dumps in the syntax of real ones."""

import json

COLUMNS = {
    "page": ["page_id", "page_namespace", "page_title", "page_is_redirect", "page_random", "page_lang"],
    "langlinks": ["ll_from", "ll_lang", "ll_title"],
    "page_props": ["pp_page", "pp_propname", "pp_value"],
}


def entity(title, sites, **statements):
    links = {site: {"site": site, "title": text} for site, text in ({"enwiki": title} | sites).items()}
    claims = {
        relation: [{"mainsnak": {"datavalue": {"value": {"numeric-id": item}}}}, {"mainsnak": {"snaktype": "novalue"}}]
        for relation, item in statements.items()
    }
    return json.dumps({"type": "item", "id": "Q1", "claims": claims, "sitelinks": links})


def sql_dump(table, rows, row_a_line=False):
    def value(cell):
        if isinstance(cell, str):
            return "'" + cell.replace("\\", "\\\\").replace("'", "\\'").replace('"', '\\"') + "'"
        return "NULL" if cell is None else str(cell)

    columns, space = "".join(f"  `{name}` varbinary(255),\n" for name in COLUMNS[table]), "\n" * row_a_line
    values = f",{space}".join(f"({','.join(map(value, row))})" for row in rows)
    return (
        f"-- Host: db    Database: enwiki\nCREATE TABLE `{table}` (\n{columns}  PRIMARY KEY (`id`)\n) ENGINE=InnoDB;\n"
        f"INSERT INTO `{table}` VALUES{space or ' '}{values};\n"
    )

"""The error codes and core/receiver/, for Go, Java and .NET."""

import itertools
import json
import re
from typing import Any, NamedTuple

NOTICE = "// Code generated from core/ by `make receiver-definition`. DO NOT EDIT.\n"
DIALECTS = {"postgres": "Postgres", "mysql": "MySQL", "sqlite": "SQLite"}
JAVA = "bindings-c/java/src/waxmark"

Table = dict[str, Any]


class Code(NamedTuple):
    name: str
    number: int
    meaning: str


def codes(rust: str) -> list[Code]:
    """The members of the core's `Code`, with their names in PascalCase."""
    members = re.findall(r"^    /// (.*)\n    (\w+) = (\d+),$", rust, re.MULTILINE)
    return [Code(name, int(number), meaning.replace("`", "")) for meaning, name, number in members]


def pascal_case(name: str) -> str:
    return "".join(word.title() for word in name.split("_"))


def snake_case(name: str) -> str:
    return re.sub(r"(?<=.)([A-Z])", r"_\1", name).lower()


def constants(tables: Table) -> Table:
    certificates = {f"certificate_{name}": value for name, value in tables["certificates"].items()}
    errors = {f"{name}_message": text for name, text in tables["errors"].items()}
    defaults = {f"default_{name}_seconds": tables["defaults"][name] for name in ("lease", "store_timeout")}
    create = tables["sql"]["sqlite"]["create"]
    names = {f"{table}_table_name": re.findall(r"waxmark_\w+", create[table][0])[0] for table in create}
    return {
        **defaults,
        **names,
        **tables["limits"],
        **certificates,
        **errors,
        "done_state": tables["record"]["done"],
    }


def strings(texts: list[str]) -> str:
    return ", ".join(map(json.dumps, texts))


def numbered(statement: str, placeholder: str) -> str:
    numbers = itertools.count(1)
    return re.sub(r"\?", lambda _: placeholder.format(next(numbers)), statement)


def entries(template: str, table: Table, separator: str = ",\n") -> str:
    """A line for each member of a table whose values are lists of text."""
    return separator.join(template % (json.dumps(name), strings(texts)) for name, texts in table.items())


def statements(dialect: Table, placeholder: str) -> Table:
    """Each statement's text, followed by the names of its values."""
    found = dialect["statements"].items()
    return {name: [numbered(sql["text"], placeholder), *sql["values"]] for name, sql in found}


def messages(tables: Table) -> Table:
    return {name: [text] for name, text in tables["messages"].items()}


def go(tables: Table, errors: list[Code]) -> str:
    parts = [f"{NOTICE}\npackage waxmark\n"]
    for code in errors:
        name = "Code" + code.name.replace("Url", "URL")
        parts.append(f'// {name}: {code.meaning}\nconst {name} Code = "{snake_case(code.name)}"\n')
    for name, value in constants(tables).items():
        parts.append(f"const {name[0]}{pascal_case(name)[1:]} = {json.dumps(value)}\n")
    # A blank line between entries keeps gofmt from aligning them.
    texts = entries("\t%s: %s,", messages(tables), "\n\n")
    parts.append(f"var messages = map[string]string{{\n{texts}\n}}\n")
    for key, name in DIALECTS.items():
        dialect = tables["sql"][key]
        arguments = [json.dumps(key), json.dumps(dialect["claim_count_is_exact"])]
        for table in (dialect["create"], statements(dialect, "${}" if key == "postgres" else "?")):
            lines = entries("\t%s: {%s},", table, "\n\n")
            arguments.append(f"map[string][]string{{\n{lines}\n}}")
        # `go doc` prints an exported variable's value.
        parts.append(f"// {name} is that database's Dialect.\nvar {name} = &{key}Dialect\n")
        parts.append(f"var {key}Dialect = Dialect{{{', '.join(arguments)}}}\n")
    return "\n".join(parts)


def java_codes(errors: list[Code]) -> str:
    members = "".join(f"    /** {code.meaning} */\n    {snake_case(code.name).upper()},\n" for code in errors)
    about = "/** Why a request was rejected. */"
    return f"{NOTICE}package waxmark;\n\n{about}\npublic enum ErrorCode {{\n{members}}}\n"


def java_definition(tables: Table) -> str:
    lines = []
    for name, value in constants(tables).items():
        kind = {int: "int", float: "double", str: "String"}[type(value)]
        lines.append(f"static final {kind} {name.upper()} = {json.dumps(value)};")
    texts = entries("        Map.entry(%s, %s)", messages(tables))
    lines.append(f"static final Map<String, String> MESSAGES = Map.ofEntries(\n{texts});")
    for key, dialect in tables["sql"].items():
        arguments = [json.dumps(key), json.dumps(dialect["claim_count_is_exact"])]
        for table in (dialect["create"], statements(dialect, "?")):
            arguments.append(f"Map.ofEntries(\n{entries('        Map.entry(%s, List.of(%s))', table)})")
        lines.append(f"static final Dialect {key.upper()} = new Dialect({', '.join(arguments)});")
    body = "".join(f"    {line}\n" for line in [*lines, "private Definition() {}"])
    imports = "import java.util.List;\nimport java.util.Map;\n"
    return f"{NOTICE}package waxmark;\n\n{imports}\nfinal class Definition {{\n{body}}}\n"


def dotnet(tables: Table, errors: list[Code]) -> str:
    lines = [f"{NOTICE}namespace Waxmark;\n", "/// <summary>Why a request was rejected.</summary>"]
    lines.append("public enum ErrorCode\n{")
    for code in errors:
        lines.append(f"    /// <summary>{code.meaning}</summary>\n    {code.name} = {code.number},")
    lines.append("}\n\ninternal static class Definition\n{")
    for name, value in constants(tables).items():
        kind = {int: "int", float: "double", str: "string"}[type(value)]
        lines.append(f"    internal const {kind} {pascal_case(name)} = {json.dumps(value)};")
    texts = entries("        [%s] = %s", messages(tables))
    lines.append(
        f"    internal static readonly Dictionary<string, string> Messages = new()\n    {{\n{texts},\n    }};"
    )
    lines.append("}\n\npublic sealed partial class SqlDialect\n{")
    for key, dialect in tables["sql"].items():
        arguments = [json.dumps(key), json.dumps(dialect["claim_count_is_exact"])]
        for table in (dialect["create"], statements(dialect, "@p{}")):
            arguments.append(f"new()\n    {{\n{entries('        [%s] = [%s]', table)},\n    }}")
        name = pascal_case(key.replace("mysql", "my_sql"))
        lines.append(f"    /// <summary>The SQL of {DIALECTS[key]}.</summary>")
        lines.append(f"    public static SqlDialect {name} {{ get; }} = new({', '.join(arguments)});")
    return "\n".join(lines) + "\n}\n"


def sources(tables: Table, code_source: str) -> dict[str, str]:
    errors = codes(code_source)
    return {
        "bindings-c/go/definition.go": go(tables, errors),
        f"{JAVA}/ErrorCode.java": java_codes(errors),
        f"{JAVA}/Definition.java": java_definition(tables),
        "bindings-c/dotnet/Waxmark/Definition.cs": dotnet(tables, errors),
    }

{# A workbook's table as a relation of text columns. `cells` is the model that holds the workbook's rows. #}
{% macro sheet_rows(file, cells) %}
    {%- if not execute %}{{ return("") }}{% endif -%}
    {%- set built = cells if cells | string == this | string else load_relation(cells) -%}
    {%- if not built -%}
        {#- `dbt compile` comes before any build. A run fails on the missing table. -#}
        {{ return("(select " ~ survivorship.null_columns(file) ~ " from " ~ cells ~ ")") }}
    {%- endif -%}
    {%- set sheet = survivorship.chosen_sheet(file, built) -%}
    {%- do survivorship.check_header(file, sheet.rows, sheet.header) -%}
    {%- set headings = sheet.rows[sheet.header.place] -%}
    {%- set headings = headings + [""] * (sheet.width - headings | length) -%}

    {%- set texts, columns = [], [] -%}
    {%- for heading in headings %}{% do texts.append("texts[" ~ loop.index ~ "]") %}{% endfor -%}
    {%- for name, place in survivorship.chosen_columns(file, headings).items() -%}
        {#- A number cell is respelled to suit the `decimal_mark` of the text cells around it. -#}
        {%- set text = "if(are_numbers[%d], replace(%s, '.', ','), %s)" % (place + 1, texts[place], texts[place])
            if name in file.decimal_commas else texts[place] -%}
        {%- do columns.append("nullif(" ~ text ~ ", '') as " ~ survivorship.file_identifier(name)) -%}
    {%- endfor -%}
    {%- if file.place_column %}{% do columns.append("number || ':' || sheet as " ~ file.place_column) %}{% endif -%}
    {%- set rows -%}
        (
            select * from {{ built }}
            where sheet = {{ survivorship.file_literal(sheet.name) }} and number > {{ sheet.header.place + 1 }}
                and {{ survivorship.has_any_text(texts) }} and not {{ survivorship.repeats_header(texts, headings) }}
        )
    {%- endset -%}
    {{ return(survivorship.file_select(columns, rows)) }}
{% endmacro %}

{# The one sheet that has the columns that the rules read or, where they name none, that holds a table. #}
{% macro chosen_sheet(file, cells) %}
    {%- set query -%}
        select list(struct_pack(name := sheet, width, "rows") order by sheet) from (
            select sheet, max(len(texts)) as width,
                list(texts order by number) filter (number <= {{ survivorship.last_header_row(file) + 1 }}) as "rows"
            from {{ cells }} group by sheet
        ) where width > 0
    {%- endset -%}
    {%- set sheets = survivorship.file_fact(query) or survivorship.refuse_file(file, "the workbook is empty.") -%}
    {%- for sheet in sheets -%}
        {%- set header = survivorship.likeliest_header(file, sheet.rows) -%}
        {%- do sheet.update({"header": header, "merit": (header.known, header.filled > 1)}) -%}
    {%- endfor -%}
    {%- set best = sheets | selectattr("merit", "==", sheets | map(attribute="merit") | max) | list -%}
    {%- if best[1:] -%}
        {%- do survivorship.refuse_file(
            file, "several sheets could hold the records: " ~ best | join(", ", attribute="name") ~ ". Name one as `sheet`."
        ) -%}
    {%- elif sheets[1:] -%}
        {%- do log(file.name ~ ": only the sheet " ~ survivorship.file_excerpt(best[0].name) ~ " is read.", info=true) -%}
    {%- endif -%}
    {{ return(best[0]) }}
{% endmacro %}

{# The other sheets may hold anything, so the warehouse keeps no copy of them. #}
{% macro delete_unread_sheets(file, cells) %}
    {%- if not execute %}{{ return("") }}{% endif -%}
    delete from {{ cells }} where sheet <> {{ survivorship.file_literal(survivorship.chosen_sheet(file, cells).name) }}
{% endmacro %}

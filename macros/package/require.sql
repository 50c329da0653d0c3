{# Every generated model starts here. The compiler's PACKAGE_INTERFACE is the other side of the check. #}
{% macro require(interface, rule_file, warehouses) %}
    {%- set supported = 2 -%}
    {%- if interface != supported -%}
        {{ exceptions.raise_compiler_error(
            "The models of " ~ rule_file ~ " were compiled for "
            ~ ("a newer survivorship package. Raise its revision in packages.yml and run `dbt deps`."
               if interface > supported else
               "an older survivorship package. Upgrade the compiler and run `survivorship compile`.")
        ) }}
    {%- elif target.type not in warehouses -%}
        {{ exceptions.raise_compiler_error(
            rule_file ~ " has no SQL for " ~ target.type ~ ". Give it the line `warehouses: ["
            ~ (warehouses + [target.type]) | join(", ") ~ "]` and run `survivorship compile`."
        ) }}
    {%- endif -%}
{% endmacro %}

{# Written by `survivorship compile` as duckdb/input.sql. Edit the rule file, not this. -#}

{% macro duckdb__customer__input() -%}

crm_rows as not materialized (
    select * from {{ ref('crm_contacts') }}
),

billing_rows as not materialized (
    select * from {{ ref('billing_customers') }}
),

support_rows as not materialized (
    select * from {{ ref('support_users') }}
),

stacked as not materialized (
    select
        cast('crm' as varchar) as source_name,
        if(typeof("contact_id") in ('DOUBLE', 'FLOAT'), regexp_replace(cast(row("contact_id") as struct(plain varchar)).plain, '[.]0$', ''), cast(row("contact_id") as struct(plain varchar)).plain) as id_raw,
        if(typeof("customer_id") in ('DOUBLE', 'FLOAT'), regexp_replace(cast(row("customer_id") as struct(plain varchar)).plain, '[.]0$', ''), cast(row("customer_id") as struct(plain varchar)).plain) as entity_id_raw,
        case
            when typeof("modified_at") in ('TIMESTAMP') and isfinite(try_cast("modified_at" as timestamp)) then null
            else cast(row("modified_at") as struct(plain varchar)).plain
        end as updated_at_raw,
        case
            when typeof("modified_at") in ('TIMESTAMP') and isfinite(try_cast("modified_at" as timestamp)) then try_cast("modified_at" as timestamp)
        end as updated_at_native,
        0 as updated_at_spelling,
        cast(row(concat_ws(' ', first_name, last_name)) as struct(plain varchar)).plain as name_raw,
        cast(row("email") as struct(plain varchar)).plain as email_raw,
        cast(row("phone") as struct(plain varchar)).plain as phone_raw,
        cast(row("account") as struct(plain varchar)).plain as company_raw,
        cast(row("title") as struct(plain varchar)).plain as title_raw,
        cast(null as varchar) as revenue_raw,
        cast(null as decimal(12,2)) as revenue_native,
        cast(null as varchar) as plan_raw,
        case
            when typeof("labels") in ('VARCHAR[]') then null
            else cast(row(if(suffix(typeof("labels"), ']'), to_json("labels")::varchar, "labels"::varchar)) as struct(plain varchar)).plain
        end as tags_raw,
        case
            when typeof("labels") in ('VARCHAR[]') then cast(row(try_cast("labels" as varchar[])) as struct(plain varchar[])).plain
        end as tags_native,
        cast(row("city") as struct(plain varchar)).plain as city_raw
    from crm_rows
    where (is_deleted = 'no')
    union all
    select
        cast('billing' as varchar) as source_name,
        if(typeof("id") in ('DOUBLE', 'FLOAT'), regexp_replace(cast(row("id") as struct(plain varchar)).plain, '[.]0$', ''), cast(row("id") as struct(plain varchar)).plain) as id_raw,
        if(typeof("customer_id") in ('DOUBLE', 'FLOAT'), regexp_replace(cast(row("customer_id") as struct(plain varchar)).plain, '[.]0$', ''), cast(row("customer_id") as struct(plain varchar)).plain) as entity_id_raw,
        case
            when typeof("updated") in ('TIMESTAMP') and isfinite(try_cast("updated" as timestamp)) then null
            else cast(row("updated") as struct(plain varchar)).plain
        end as updated_at_raw,
        case
            when typeof("updated") in ('TIMESTAMP') and isfinite(try_cast("updated" as timestamp)) then try_cast("updated" as timestamp)
        end as updated_at_native,
        0 as updated_at_spelling,
        cast(row("name") as struct(plain varchar)).plain as name_raw,
        cast(row("email") as struct(plain varchar)).plain as email_raw,
        cast(row("phone") as struct(plain varchar)).plain as phone_raw,
        cast(row("company") as struct(plain varchar)).plain as company_raw,
        cast(null as varchar) as title_raw,
        case
            when typeof("revenue") in ('DECIMAL(12,2)', 'TINYINT', 'SMALLINT', 'INTEGER') then null
            else cast(row("revenue") as struct(plain varchar)).plain
        end as revenue_raw,
        case
            when typeof("revenue") in ('DECIMAL(12,2)', 'TINYINT', 'SMALLINT', 'INTEGER') then try_cast("revenue" as decimal(12,2))
        end as revenue_native,
        cast(row("plan") as struct(plain varchar)).plain as plan_raw,
        case
            when typeof("tags") in ('VARCHAR[]') then null
            else cast(row(if(suffix(typeof("tags"), ']'), to_json("tags")::varchar, "tags"::varchar)) as struct(plain varchar)).plain
        end as tags_raw,
        case
            when typeof("tags") in ('VARCHAR[]') then cast(row(try_cast("tags" as varchar[])) as struct(plain varchar[])).plain
        end as tags_native,
        cast(row("city") as struct(plain varchar)).plain as city_raw
    from billing_rows
    union all
    select
        cast('support' as varchar) as source_name,
        if(typeof("user_id") in ('DOUBLE', 'FLOAT'), regexp_replace(cast(row("user_id") as struct(plain varchar)).plain, '[.]0$', ''), cast(row("user_id") as struct(plain varchar)).plain) as id_raw,
        if(typeof("customer_id") in ('DOUBLE', 'FLOAT'), regexp_replace(cast(row("customer_id") as struct(plain varchar)).plain, '[.]0$', ''), cast(row("customer_id") as struct(plain varchar)).plain) as entity_id_raw,
        case
            when typeof("last_seen") in ('TIMESTAMP') and isfinite(try_cast("last_seen" as timestamp)) then null
            else cast(row("last_seen") as struct(plain varchar)).plain
        end as updated_at_raw,
        case
            when typeof("last_seen") in ('TIMESTAMP') and isfinite(try_cast("last_seen" as timestamp)) then try_cast("last_seen" as timestamp)
        end as updated_at_native,
        case when (typeof("last_seen") = 'VARCHAR' or prefix(typeof("last_seen"), 'ENUM')) then 1 else 0 end as updated_at_spelling,
        cast(row("name") as struct(plain varchar)).plain as name_raw,
        cast(row("email") as struct(plain varchar)).plain as email_raw,
        cast(row("phone") as struct(plain varchar)).plain as phone_raw,
        cast(row("company") as struct(plain varchar)).plain as company_raw,
        cast(row("title") as struct(plain varchar)).plain as title_raw,
        cast(null as varchar) as revenue_raw,
        cast(null as decimal(12,2)) as revenue_native,
        cast(null as varchar) as plan_raw,
        case
            when typeof("tags") in ('VARCHAR[]') then null
            else cast(row(if(suffix(typeof("tags"), ']'), to_json("tags")::varchar, "tags"::varchar)) as struct(plain varchar)).plain
        end as tags_raw,
        case
            when typeof("tags") in ('VARCHAR[]') then cast(row(try_cast("tags" as varchar[])) as struct(plain varchar[])).plain
        end as tags_native,
        cast(row("city") as struct(plain varchar)).plain as city_raw
    from support_rows
),

-- Blank text is missing.
trimmed as not materialized (
    select
        *,
        {{ duckdb__customer__trim(text='id_raw') }} as id_text,
        {{ duckdb__customer__trim(text='entity_id_raw') }} as entity_id_text,
        {{ duckdb__customer__trim(text='updated_at_raw') }} as updated_at_text,
        {{ duckdb__customer__trim(text='name_raw') }} as name_text,
        {{ duckdb__customer__trim(text='email_raw') }} as email_text,
        {{ duckdb__customer__trim(text='phone_raw') }} as phone_text,
        {{ duckdb__customer__trim(text='company_raw') }} as company_text,
        {{ duckdb__customer__trim(text='title_raw') }} as title_text,
        {{ duckdb__customer__trim(text='revenue_raw') }} as revenue_text,
        {{ duckdb__customer__trim(text='plan_raw') }} as plan_text,
        {{ duckdb__customer__trim(text='tags_raw') }} as tags_text,
        {{ duckdb__customer__trim(text='city_raw') }} as city_text
    from stacked
),

trimmed_2 as not materialized (
    select
        *,
        case when lower(id_text) not in ('n/a', 'unknown') then id_text end as id_given,
        case when lower(entity_id_text) not in ('n/a', 'unknown') then entity_id_text end as entity_id_given,
        case when lower(name_text) not in ('n/a', 'unknown') then name_text end as name_given,
        case when lower(email_text) not in ('n/a', 'unknown') then email_text end as email_given,
        case when lower(phone_text) not in ('n/a', 'unknown') then phone_text end as phone_given,
        case when lower(company_text) not in ('n/a', 'unknown') then company_text end as company_given,
        case when lower(title_text) not in ('n/a', 'unknown') then title_text end as title_given,
        case when lower(revenue_text) not in ('n/a', 'unknown') then revenue_text end as revenue_given,
        case when lower(plan_text) not in ('n/a', 'unknown') then plan_text end as plan_given,
        case when lower(tags_text) not in ('n/a', 'unknown') then tags_text end as tags_given,
        case when lower(city_text) not in ('n/a', 'unknown') then city_text end as city_given
    from trimmed
),

-- Text, as people write it, in one plain form.
parsed as not materialized (
    select
        *,
        case
            when updated_at_text is not null then case
                when updated_at_spelling = 0 then case
                    when regexp_full_match(updated_at_text, '[0-9]{4}-[0-9]{1,2}-[0-9]{1,2}( ([01]?[0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.][0-9]{1,6})?)?)?') then updated_at_text
                    when regexp_full_match(updated_at_text, '[0-9]{4}(-[0-9]{1,2}-|/[0-9]{1,2}/)[0-9]{1,2}([Tt ]([01]?[0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.,][0-9]+)?)?( ?([Zz]|UTC|[+-][01][0-9](:?[0-5][0-9])?))?)?') then translate(replace(upper(updated_at_text), 'UTC', 'Z'), '/T,', '- .')
                    when regexp_full_match(updated_at_text, '[0-9]{8}(T([01][0-9]|2[0-3])[0-5][0-9][0-5][0-9](Z|[+-][01][0-9](:?[0-5][0-9])?)?)?') then substring(updated_at_text, 1, 4) || '-' || substring(updated_at_text, 5, 2) || '-' || substring(updated_at_text, 7, 2) || case
                        when length(updated_at_text) > 8 then ' ' || substring(updated_at_text, 10, 2) || ':' || substring(updated_at_text, 12, 2) || ':' || substring(updated_at_text, 14)
                        else ''
                    end
                end
                else case
                    when regexp_full_match(lower(updated_at_text), '(3[01]|[12][0-9]|0?[1-9])/(1[0-2]|0?[1-9])/([0-9]{4})') then nullif(regexp_extract(lower(updated_at_text), '^(3[01]|[12][0-9]|0?[1-9])/(1[0-2]|0?[1-9])/([0-9]{4})$', 3), '') || '-' || nullif(regexp_extract(lower(updated_at_text), '^(3[01]|[12][0-9]|0?[1-9])/(1[0-2]|0?[1-9])/([0-9]{4})$', 2), '') || '-' || nullif(regexp_extract(lower(updated_at_text), '^(3[01]|[12][0-9]|0?[1-9])/(1[0-2]|0?[1-9])/([0-9]{4})$', 1), '') || ' ' || '0' || ':' || '00' || ':' || '00'
                    when regexp_full_match(updated_at_text, '[0-9]{4}-[0-9]{1,2}-[0-9]{1,2}( ([01]?[0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.][0-9]{1,6})?)?)?') then updated_at_text
                    when regexp_full_match(updated_at_text, '[0-9]{4}(-[0-9]{1,2}-|/[0-9]{1,2}/)[0-9]{1,2}([Tt ]([01]?[0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.,][0-9]+)?)?( ?([Zz]|UTC|[+-][01][0-9](:?[0-5][0-9])?))?)?') then translate(replace(upper(updated_at_text), 'UTC', 'Z'), '/T,', '- .')
                    when regexp_full_match(updated_at_text, '[0-9]{8}(T([01][0-9]|2[0-3])[0-5][0-9][0-5][0-9](Z|[+-][01][0-9](:?[0-5][0-9])?)?)?') then substring(updated_at_text, 1, 4) || '-' || substring(updated_at_text, 5, 2) || '-' || substring(updated_at_text, 7, 2) || case
                        when length(updated_at_text) > 8 then ' ' || substring(updated_at_text, 10, 2) || ':' || substring(updated_at_text, 12, 2) || ':' || substring(updated_at_text, 14)
                        else ''
                    end
                end
            end
        end as updated_at_plain,
        case
            when revenue_given is not null then case
                when regexp_full_match(revenue_given, '-?[0-9]+([.][0-9]+)?') then revenue_given
                when regexp_full_match(revenue_given, ('[-+−]?(\$[ ' || chr(160) || chr(8239) || ']?)?(([0-9]+|[1-9][0-9]{0,2}(([,'']|[ ' || chr(160) || chr(8239) || '])[0-9]{3})+)([.][0-9]*)?|[.][0-9]+)([eE][-+]?[0-9]{1,3})?([ ' || chr(160) || chr(8239) || ']?\$)?|\$[ ' || chr(160) || chr(8239) || ']?[-+−](([0-9]+|[1-9][0-9]{0,2}(([,'']|[ ' || chr(160) || chr(8239) || '])[0-9]{3})+)([.][0-9]*)?|[.][0-9]+)([eE][-+]?[0-9]{1,3})?|(\$[ ' || chr(160) || chr(8239) || ']?)?[(](\$[ ' || chr(160) || chr(8239) || ']?)?(([0-9]+|[1-9][0-9]{0,2}(([,'']|[ ' || chr(160) || chr(8239) || '])[0-9]{3})+)([.][0-9]*)?|[.][0-9]+)([eE][-+]?[0-9]{1,3})?([ ' || chr(160) || chr(8239) || ']?\$)?[)]')) then regexp_replace(replace(replace(replace(revenue_given, '$', ''), '(', '-'), '−', '-'), '[^0-9eE.-]', '', 'g')
            end
        end as revenue_plain,
        coalesce(
            tags_native,
            case
                when tags_given is not null then case
                    when not tags_given like '[%]' then string_split(tags_given, ',')
                    when (tags_given like '%"%' or tags_given like '%null%') and regexp_full_match(tags_given, ('\[[ ' || chr(9) || chr(13) || chr(10) || ']*("[^"\\]*(\\(["\\/bfnrt]|u[0-9a-fA-F]{4})[^"\\]*)*"|null|true|false|-?(0|[1-9][0-9]*)([.][0-9]+)?)([ ' || chr(9) || chr(13) || chr(10) || ']*,[ ' || chr(9) || chr(13) || chr(10) || ']*("[^"\\]*(\\(["\\/bfnrt]|u[0-9a-fA-F]{4})[^"\\]*)*"|null|true|false|-?(0|[1-9][0-9]*)([.][0-9]+)?))*[ ' || chr(9) || chr(13) || chr(10) || ']*\]')) then from_json(tags_given, '["varchar"]')
                    when regexp_full_match(tags_given, '\[''[^''"\\]*''(, ?''[^''"\\]*'')*\]') then from_json(replace(tags_given, '''', '"'), '["varchar"]')
                    when regexp_full_match(tags_given, '\[[0-9, -]*\]') then string_split(substring(tags_given, 2, length(tags_given) - 2), ',')
                    when tags_given like '%"%' or tags_given like '[[%' then cast(null as varchar[])
                    when position(']' in substring(tags_given, 2, length(tags_given) - 2)) > 0 then string_split(tags_given, ',')
                    else string_split(substring(tags_given, 2, length(tags_given) - 2), ',')
                end
            end
        ) as tags_split
    from trimmed_2
),

parsed_2 as not materialized (
    select
        *,
        case
            when updated_at_plain is not null then try_cast(case
                when length(updated_at_plain) <= 10 or regexp_full_match(updated_at_plain, '[0-9-]+ [0-9:]+') then updated_at_plain
                else nullif(regexp_extract(updated_at_plain, '^([0-9-]+ [0-9:]+([.][0-9]{1,6})?)', 1), '')
            end as timestamp)
        end as updated_at_local,
        case
            when updated_at_plain is not null then case
                when not regexp_full_match(updated_at_plain, '[0-9-]+( [0-9:]+)?') then replace(nullif(regexp_extract(updated_at_plain, ':[0-9.]+ ?(Z|[+-][0-9:]+)$', 1), ''), ':', '')
            end
        end as updated_at_offset,
        list_filter(list_transform(list_filter(list_transform(tags_split, lambda item: {{ duckdb__customer__trim(text='item') }}), lambda item: item is not null), lambda item: case when lower(item) not in ('n/a', 'unknown') then item end), lambda item: item is not null) as tags_elements
    from parsed
),

parsed_3 as not materialized (
    select
        *,
        case
            when updated_at_local is not null then case
                when updated_at_offset is null then updated_at_local
                when updated_at_offset = 'Z' then updated_at_local
                else (updated_at_local + to_minutes(case when updated_at_offset like '-%' then 1 else -1 end * (cast(substring(updated_at_offset, 2, 2) as bigint) * 60 + cast(substring(updated_at_offset || '00', 4, 2) as bigint))))
            end
        end as updated_at_utc
    from parsed_2
),

-- What cannot be read without guessing or loss becomes null.
typed as not materialized (
    select
        *,
        coalesce(updated_at_native, updated_at_utc) as updated_at_read,
        coalesce(
            revenue_native,
            case
                when revenue_plain is not null then case
                    when (regexp_full_match(revenue_plain, '-?[0-9]*([.][0-9]{0,2}0*)?') or coalesce(length(nullif(regexp_extract(revenue_plain, '[.]([0-9]*[1-9])', 1), '')), 0) - cast(nullif(regexp_extract(revenue_plain, '[eE](-?[0-9]+)', 1), '') as bigint) <= 2) then try_cast(revenue_plain as decimal(12,2))
                end
            end
        ) as revenue_read,
        case when len(tags_elements) > 0 then tags_elements end as tags_read
    from parsed_3
),

-- Which record each row is, and whether it counts.
named as not materialized (
    select
        *,
        coalesce(entity_id_given, source_name || ':' || id_given) as entity_key
    from typed
),

-- A value that fails its valid condition is missing.
validated as not materialized (
    select
        *,
        email_given is not null and not coalesce((email_given like '%@%'), false) as email_is_invalid
    from named
),

validated_2 as not materialized (
    select
        *,
        case when not email_is_invalid then email_given end as email_valid
    from validated
)

{%- endmacro %}

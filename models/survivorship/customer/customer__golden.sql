{# Written by `survivorship compile` as customer/customer__golden.sql. Edit the rule file, not this. -#}

{{ survivorship.require(2, 'rules/customer.yml', ['duckdb']) -}}
{{ config(
    materialized='table',
    pre_hook=['{{ survivorship.forget_fingerprints(this) }}']
) -}}

{{ adapter.dispatch('customer__golden')() }}

{# Written by `survivorship compile` as customer/customer__rejects.sql. Edit the rule file, not this. -#}

{{ survivorship.require(2, 'rules/customer.yml', ['duckdb']) -}}
{{ config(
    materialized='view',
    pre_hook=["{{ survivorship.require_nobody_erased('customer', 'rules/customer.yml', []) }}"]
) -}}

{{ adapter.dispatch('customer__rejects')() }}

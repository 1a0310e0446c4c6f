"""One small March at a plant, built once."""

import pytest

CONTRACT = """
    key: [ticket_no]
    time_zone: America/Chicago
    business_day: weighed_at
    close: {periods: month, signs: all}
    approval: {approvers: [Carla, Fritz], above: {net_kg: 10000}}
    columns:
      ticket_no: text
      permit: text
      site: text
      weighed_at: timestamp
      net_kg: {type: "decimal(9,1)", required: true}
    derived:
      third: net_kg / 3
    exclude:
      test_load: site = 'TEST'
    rules:
      positive_weight: {sql: net_kg > 0, description: A load must weigh something.}
    reports:
      daily:
        grain: [site, business_day]
        measures: {tickets: count(*), kg: sum(net_kg)}
      monthly:
        grain: [business_period]
        measures: {tonnes: sum(net_kg * 0.001), mean_kg: avg(net_kg)}
"""
TICKETS = """\
ticket_no,permit,site,weighed_at,net_kg
T01,123456789012345678,=North,2025-03-03 08:00,2060
T02,,South,2025-03-03 09:00,15000.5
T02,,South,2025-03-03 09:00,15000.5
T03,,TEST,2025-03-04 09:00,500
0001278,123456789012345678,South,2025-03-05 10:00,0
T05,,South,2025-03-09 02:30,4000
T06,,South,2025-03-10 10:00,-300
T07,,South,2025-04-01 10:00,7000
T09,,South,,800
"""


@pytest.fixture(scope="session")
def march(new_project):
    project = new_project()
    project.contract("tickets", CONTRACT)
    project.load("tickets", TICKETS, name="march.csv")
    project.build()
    project.ids = dict(project.rows("select ticket_no, raw_row_id from stg_tickets order by _line desc"))
    return project

from tests.engines import on_both

SETUP = """
from turntax.core.fields import with_defaults
from turntax.core.model.run import Run
from turntax.core.model.slots import Slots
def of(given): return Slots(Run(with_defaults(given)))
"""
ROUND = {"k": 1e5, "N": 240, "kvmem": 8.192}  # a context of 10,000 and its reply are 40 × 256 tokens and 1.024 GB


@on_both
def test_slots_on_the_card(evaluate):
    cases = [  # terms, context; tokens, slots
        ({}, 10000, 10240, 8),
        ({}, 10001, 10496, 7),
        ({}, 81681, 82176, 0),
        ({"F": 1.024}, 10000, 10240, 4),
        ({"F": 0.1, "k": 0, "kvmem": 0.3}, 10000, 10240, 3),
        ({"k": 0}, 10000, 10240, 10000),
        ({"window": 50000, "summary": 2800}, 10000, 12800, 6),  # a summary is the longest reply
        ({"maxctx": 10000}, 10000, 10000, 8),
        ({"maxctx": 9999}, 10000, 9999, 0),
        ({"kh": 0.5}, 10000, 10240, 16),  # offloaded layers keep their cache in the host
        ({"kh": 0.5, "Sh": 7, "hostmem": 8.536}, 10000, 10240, 3),
        ({"kvmem": 1}, 10000, 10240, 0),
        ({"kvmem": 1, "memory": 15}, 10000, 10240, 1),  # it fits on Run
        ({"memory": 13}, 10000, 10240, 0),  # 14 GB of weights
    ]
    rows = [[ROUND | terms, context] for terms, context, *_ in cases]
    found = evaluate(SETUP, "[of(row[0]).tokens(row[1]), of(row[0]).on_card(row[1])]", rows)
    assert found == [list(case[2:]) for case in cases]


@on_both
def test_caches_in_the_host(evaluate):
    rows = [ROUND | terms for terms in ({}, {"hostcache": 0}, {"hostcache": 2.048}, {"hostcache": 2.047})]
    assert evaluate(SETUP, "of(row).cliff(10000)", rows) == [16, 8, 10, 9]


@on_both
def test_the_usual_host_cache_takes_no_more_ram_than_is_free(evaluate):
    hosts = [{"hostmem": 64, "Sh": 10}, {"hostmem": 64, "Sh": 61}, {"hostmem": 64, "Sh": 61, "hostcache": 5}]
    assert evaluate(SETUP, "of(row).host_cache", [ROUND | host for host in hosts]) == [8.589934592, 3, 5]

import os

import pytest

from lib267.classroom import workers
from lib267.errors import UserError

from support import need_package


@pytest.mark.slow
def test_a_notebook_that_kills_dasks_workers_costs_no_other_its_grade(monkeypatch):
    need_package("distributed")
    import dask
    from distributed import LocalCluster

    def grade_notebook(name):
        return os._exit(1) if name == "fatal" else {"name": name}

    monkeypatch.setattr(workers, "grade_notebook", grade_notebook)
    jobs, graded = [(name, (name,)) for name in ["fatal", *"abcdefgh"]], []
    with (
        dask.config.set({"distributed.scheduler.allowed-failures": 1}),
        LocalCluster(
            n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as cluster,
        pytest.raises(UserError, match="kept dying on 1 of the notebooks"),
    ):
        for key, _ in workers.run_jobs(jobs, 1, cluster.scheduler_address):
            graded.append(key)
    assert sorted(graded) == list("abcdefgh")

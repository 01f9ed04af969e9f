import os
import signal

import pytest
from distributed import Client, LocalCluster
from helpers import at, write_lines

import geocap


@pytest.fixture
def cluster(home):
    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as running:
        yield running


def write_points(path, count):
    path.write_text("lat,lon\n" + "".join("{},{}\n".format(*at(i % 700, i // 3)) for i in range(count)) + "95,0\n")
    return path


def test_a_cluster_and_local_processes_give_what_one_process_does(cluster, town, tmp_path, run, home):
    texts = [{"title": f"C{i}", "text": f"C{i} is a church in Kent. It has {i % 9} bells."} for i in range(1200)]
    tasks = [{"name": text["title"], "documents": [text]} for text in texts[:60]]
    jobs = [
        (("caption", "--from", write_points(tmp_path / "p.csv", 900)), 1),
        (("summarize", "--from", write_lines(tmp_path / "t.jsonl", tasks)), 0),
        (("types", "build", write_lines(tmp_path / "d.jsonl", texts), "--out", tmp_path / "types.npz"), 0),
    ]
    for job, status in jobs:
        outputs = {
            run(*job, *where, "--format", "jsonl", status=status).stdout
            for where in (("--workers", 1), ("--workers", 2), ("--cluster", cluster.scheduler_address))
        }
        assert len(outputs) == 1
    with Client(cluster) as client:
        assert all(client.run(lambda dask_worker: dask_worker.state.executed_count).values())


def test_losing_a_worker_loses_no_row(cluster, town, tmp_path):
    requests, captioner = (
        list(geocap.table_requests(write_points(tmp_path / "p.csv", 3000))),
        geocap.Captioner(place_only=True),
    )
    with Client(cluster) as client:
        victim = min(client.run(os.getpid).values())
    with geocap.Workers(cluster=cluster.scheduler_address) as workers:
        results = captioner.caption_many(requests, workers)
        first = next(results)
        os.kill(victim, signal.SIGKILL)
        assert [first, *results] == list(captioner.caption_many(requests))

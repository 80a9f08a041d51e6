import pytest

from wikilm.parallel.container import container_limits


@pytest.mark.parametrize(
    ("membership", "files", "expected"),
    [
        ("0::/", {"cpu.max": "150000 100000"}, [2]),
        ("0::/", {"cpu.max": "max 100000", "memory.max": "max"}, []),
        ("0::/job/step", {"job/cpu.max": "400000 100000"}, [4]),
        ("0::/job", {"job/memory.max": str(2 << 30)}, [5]),
        ("3:cpu:/docker/a", {"cpu/cpu.cfs_quota_us": "300000", "cpu/cpu.cfs_period_us": "100000"}, [3]),
        ("3:cpu:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, []),
    ],
)
def test_cgroup_limits_are_read_in_both_versions(tmp_path, membership, files, expected):
    groups = {f"sys/fs/cgroup/{name}": content for name, content in files.items()}
    for name, content in {"proc/self/cgroup": membership, **groups}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{content}\n")
    assert list(container_limits(tmp_path)) == expected

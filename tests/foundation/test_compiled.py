import numba
import numpy as np

from omigraph.core.compiled import kernel


def double(x):
    return 2 * x


def test_code_stored_under_another_entry_is_not_run(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    first = kernel()(double)
    first(1), first(1.5)
    again = kernel()(double)
    assert again(1.5) == 3
    assert again.stats.cache_hits

    # As two jobs leave it when both take the same file number.
    whole, fraction = sorted(tmp_path.rglob("*.nbc"))
    fraction.write_bytes(whole.read_bytes())
    after = kernel()(double)
    assert after(1.25) == 2.5
    assert not after.stats.cache_hits


def test_a_kernel_runs_where_no_folder_is_writable(monkeypatch):
    def refuse(*_, **__):
        raise PermissionError

    monkeypatch.setattr("numba.core.caching._CacheLocator.ensure_cache_path", refuse)
    compiled = kernel()(double)
    np.testing.assert_array_equal(compiled(np.arange(3)), [0, 2, 4])
    assert compiled.stats.cache_path is None

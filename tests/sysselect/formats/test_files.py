import os
import subprocess
import sys
from pathlib import Path

import pytest

import sysselect
from sysselect.dataset import Choice
from sysselect.features.exceptions import InputError
from sysselect.formats import InputPaths, atomic_output, open_dataset, write_choices


@pytest.mark.parametrize("content", ["one\n", "one\ntwo\nthree\n", "eno\nowt\n"])
def test_files_that_change_between_the_passes_are_refused_and_the_output_is_kept(save, content):
    files = [save("a.txt", "one\ntwo\n"), save("b.txt", "one\ntoo\n")]
    dataset = open_dataset(InputPaths(files))
    choices = (Choice(each, each.texts[0], "a") for each in dataset.segments())
    assert len(list(dataset.segments())) == 2
    for name in files:
        before = Path(name).stat()
        save(name, content)
        os.utime(name, ns=(before.st_atime_ns, before.st_mtime_ns))
    with pytest.raises(InputError, match=r"a\.txt changed while it was being read"):
        write_choices(save("out.txt", "old"), dataset, choices)
    assert Path("out.txt").read_text() == "old"


def test_a_template_that_changes_before_it_is_filled_is_refused(save, cases):
    content = (cases / "xliff-incomplete-first/b.xlf").read_text()
    combination = sysselect.combine([save("a.xlf", content)])
    save("a.xlf", content.replace('id="2"', 'id="20"'))
    with pytest.raises(InputError, match="changed while"):
        combination.save("out.xlf")


@pytest.mark.parametrize("suffix", ["txt", "gz", "bz2", "xz", "zst"])
def test_there_may_be_more_systems_than_file_descriptors(save, suffix):
    with atomic_output(f"first.{suffix}") as file:
        file.write(b"one\ntwo\n")
    for number in range(100):
        save(f"systems/{number}.{suffix}", Path(f"first.{suffix}").read_bytes())
    script = (
        "import glob, resource; from sysselect.formats import InputPaths, open_dataset\n"
        "resource.setrlimit(resource.RLIMIT_NOFILE, (32, 32))\n"
        "print([len(each.texts) for each in open_dataset(InputPaths(glob.glob('systems/*'))).segments()])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[100, 100]\n"

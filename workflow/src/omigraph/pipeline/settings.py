"""The config's top level, and the sections that only the workflow reads."""

from dataclasses import dataclass

from omigraph.classify.settings import ClassifySettings
from omigraph.core.settings import setting
from omigraph.report.settings import ReportSettings
from omigraph.statistics.settings import StatisticsSettings
from omigraph.subtype.methods import METHODS
from omigraph.subtype.settings import SubtypeSettings


@dataclass(frozen=True)
class PaperGSSLSettings:
    """The cohort behind the GSSL paper's Figs. 4-7, S2 and S3."""

    dataset: str | None = setting(
        None,
        "One of your datasets, to stand for the paper's MCIC cohort. It needs a `label` with two "
        "classes, and views called `snp`, `fmri` and `methylation`, with regions for `fmri`. "
        "Unset, a simulated cohort of 80 patients and 104 controls is used.",
    )


@dataclass(frozen=True)
class PaperSettings:
    """What `snakemake paper` runs on."""

    reduced: bool = setting(
        False, "Smaller simulations and fewer repeats, for a check that takes about a minute."
    )
    cohorts: tuple[str, ...] = setting(
        (),
        "The datasets for FH-Clust's Figs. 6-9 and Tables 1-6. Unset means those of your datasets "
        "that have `survival` and are not simulated or, if there is none, three small simulated "
        "cohorts.",
    )
    methods: tuple[str, ...] = setting(
        tuple(method for method in METHODS if method != "fhclust_paper"),
        "The subtyping methods to compare on those cohorts, besides `fhclust_paper`.",
        choices=METHODS,
    )
    gssl: PaperGSSLSettings = setting(PaperGSSLSettings)


@dataclass(frozen=True)
class DownloadSettings:
    """Where files under resources/downloads/ come from. `resources/downloads/aml/exp` is the member
    `exp` of the archive `aml.zip`. An archive that is already in that folder is used as it is.
    """

    base_url: str = setting(
        "http://acgt.cs.tau.ac.il/multi_omic_benchmark/data",
        "The address of the folder that holds the archives.",
    )
    attempts: int = setting(4, "How often to try each download.", minimum=1)
    sha256: dict[str, str] = setting(
        dict, "The SHA-256 that an archive must have, by its name less `.zip`."
    )


@dataclass(frozen=True)
class Settings:
    """All of the config but its datasets, whose keys are in the folder `schemas`."""

    seed: int = setting(
        0, "Seeds every random choice. Results do not depend on cores or chunks.", minimum=0
    )
    threads: int = setting(
        4,
        "Threads for each job on a large dataset. A dataset under 20 MB gets one per job.",
        minimum=1,
    )
    memory_factor: float = setting(
        1, "Multiplies every job's estimated memory, on a cluster.", exclusiveMinimum=0
    )
    time_factor: float = setting(
        1, "Multiplies every job's estimated run time, on a cluster.", exclusiveMinimum=0
    )
    subtype: SubtypeSettings = setting(SubtypeSettings)
    classify: ClassifySettings = setting(ClassifySettings)
    statistics: StatisticsSettings = setting(StatisticsSettings)
    report: ReportSettings = setting(ReportSettings)
    paper: PaperSettings = setting(PaperSettings)
    downloads: DownloadSettings = setting(DownloadSettings)

from omigraph.classify.gssl.classifier import DefaultGSSL
from omigraph.classify.model import Model
from omigraph.classify.validation.study import load_study
from omigraph.graphs.neighbours import load_graphs
from omigraph.pipeline.job import job
from omigraph.preprocessing.prepared import load_views

with job(snakemake):
    files, design = snakemake.input, snakemake.params.design
    classifier = DefaultGSSL(load_views(files.views), {}, design["seed"], load_graphs(files.graphs))
    study = load_study(files.sheet, design, classifier.samples)
    model, _ = Model.train(classifier, study.training_labels(), study.classes.tolist())
    model.save(snakemake.output[0])

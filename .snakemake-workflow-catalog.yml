usage:
  mandatory-flags:
    desc: Without a config of your own, the offline demo runs.
    flags: --configfile my-config.yaml
  software-stack-deployment:
    conda: true
    apptainer: false
    apptainer+conda: false
  report: true

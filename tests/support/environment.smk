"""Create an environment of envs/ just as the workflow does, and write down where it is."""

from vst.launch import conda

conda.set_up(workflow)


rule locate:
    output:
        "{name}",
    conda:
        "../../envs/{name}.yaml"
    shell:
        "echo $CONDA_PREFIX > {output:q}"

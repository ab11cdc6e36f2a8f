from omigraph.core.errors import InputError
from omigraph.pipeline.loading import workflow_config
from omigraph.pipeline.plan import Plan

HOSTED = Path(str(workflow.basedir)).resolve() not in (ROOT, ROOT / "workflow")
COMMAND_LINE = workflow.config_settings

try:
    # A module that is given no config takes that of the command line.
    config = workflow_config(
        config or COMMAND_LINE.overwrite_config,
        {} if HOSTED and config else COMMAND_LINE.config,
        HOSTED,
    )
    PLAN = Plan(config)
except InputError as error:
    raise WorkflowError(str(error)) from None

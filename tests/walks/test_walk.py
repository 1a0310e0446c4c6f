"""One short walk. Its kinds of step come in a set order, so that it meets them all in few builds."""

from walks.books import month_of
from walks.files import DAYS
from walks.walk import CHANGES, COMMANDS, walking

SEED = 1


def test_every_pass_of_a_walk_through_every_kind_of_step_is_what_the_files_give(project):
    with walking(project, SEED) as user:

        def take(*kinds):
            for kind in kinds:
                assert user.take(kind), f"With this seed, the step {kind} cannot be taken here."

        take("replace", "run", "copy", "seed")
        take("change_parent", "load", "select_from_staging")
        take("change_parent", "go_back", "edit_contract", "load_same_name", "move", "select_tag")
        assert user.take("edit_contract", {"whole_lists": ()})
        take("list_fewer", "accept", "repair", "undo", "prepare_close", "full_refresh")
        assert user.take("close", month_of(DAYS[0]))
        take("restate", "retry", "adjust", "edit_totals", "build", "try_closing", "reopen")
        take("kill_replacement", "try_in_dev", "kill_build", "restore", "branch", "adjust")
        assert user.take("select_up_to_report", "by_month")

        assert user.taken == {*CHANGES, *COMMANDS}
        assert not user.last_dbt_failed

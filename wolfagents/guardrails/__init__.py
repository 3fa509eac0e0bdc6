"""The checks that stand between a tool call and its effect. They see one view only. Private."""

"""Every name that Slack sends back to the bot."""

from enum import StrEnum

from core.counting.labels import Label


class Shortcut(StrEnum):
    LABEL_POSITIVE = "label_positive"
    LABEL_NEUTRAL = "label_neutral"
    LABEL_NEGATIVE = "label_negative"
    LABEL_SKIP = "label_skip"
    MESSAGE_MENU = "message_menu"
    CHECK_DRAFT = "check_draft"
    TRIAGE_THREAD = "triage_thread"  # only in apps made from the manifest of 0.1


class Action(StrEnum):
    EDIT_DRAFT = "edit_draft"
    APPLY_FIX = "apply_fix"
    APPLY_ALL_FIXES = "apply_all_fixes"
    REWRITE_DRAFT = "rewrite_draft"
    UNDO_DRAFT = "undo_draft"
    USE_REWRITE = "use_rewrite"
    DROP_SENTENCE = "drop_sentence"
    MENU_LABEL_THREAD = "menu_label_thread"
    MENU_LABEL_SAMPLE = "menu_label_sample"
    MENU_RATIO = "menu_ratio"
    MENU_CHECK_TONE = "menu_check_tone"
    UNDO_LABEL = "undo_label"
    SHOW_RATIO = "show_ratio"
    SET_DENOMINATOR = "set_denominator"
    POST_SUMMARY = "post_summary"
    EXPORT_CSV = "export_csv"
    EXPORT_REPORT = "export_report"
    COPY_REPORT = "copy_report"
    COPY_SUMMARY = "copy_summary"
    SET_SHARING = "set_sharing"
    CONFIRM_FORGET = "confirm_forget"
    CANCEL_FORGET = "cancel_forget"
    RESUME_TRIAGE = "resume_triage"
    TRIAGE_POSITIVE = "triage_positive"
    TRIAGE_NEUTRAL = "triage_neutral"
    TRIAGE_NEGATIVE = "triage_negative"
    TRIAGE_SKIP = "triage_skip"
    TRIAGE_BACK = "triage_back"
    TRIAGE_NEXT = "triage_next"
    TRIAGE_STOP = "triage_stop"
    TRIAGE_UNDO = "triage_undo"


class Dialog(StrEnum):
    DRAFT = "check_draft"
    TRIAGE = "triage"
    MENU = "message_menu"
    CARD = "card"


class BlockId(StrEnum):
    DRAFT = "draft"
    LEGEND = "legend"
    REWRITE = "rewrite"
    DENOMINATOR = "denominator"
    NOTICE = "notice"
    SUMMARY = "summary"
    CHOICES = "choices"
    WAYS_BACK = "ways_back"


class Event(StrEnum):
    HOME_OPENED = "app_home_opened"
    UNINSTALLED = "app_uninstalled"
    TOKENS_REVOKED = "tokens_revoked"


LABEL_SHORTCUTS = {Shortcut(f"label_{label}"): label for label in Label}
TRIAGE_BUTTONS = {Action(f"triage_{label}"): label for label in Label}

# What Slack's menus call the two shortcuts that open a dialog.
MENU_NAME = "More from tonecheck"
DRAFT_NAME = "Check a draft"

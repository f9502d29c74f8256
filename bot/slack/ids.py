"""Every name that Slack sends back to the bot."""

from enum import StrEnum

from core.counting.labels import Label
from core.counting.reasons import MOST_REASONS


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
    POST_WITH_REASONS = "post_with_reasons"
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
    ADD_REASONS = "add_reasons"
    REASONS_FOR_POSITIVE = "reasons_for_positive"
    REASONS_FOR_NEUTRAL = "reasons_for_neutral"
    REASONS_FOR_NEGATIVE = "reasons_for_negative"
    REASONS_BACK = "reasons_back"
    REASONS_NEXT = "reasons_next"
    REASONS_STOP = "reasons_stop"
    REASONS_UNDO = "reasons_undo"
    RENAME_REASONS = "rename_reasons"
    CLEAR_REASON = "clear_reason"
    # Slack wants each button in a row to have an id of its own.
    REASON_1 = "reason_1"
    REASON_2 = "reason_2"
    REASON_3 = "reason_3"
    REASON_4 = "reason_4"
    REASON_5 = "reason_5"
    REASON_6 = "reason_6"
    REASON_7 = "reason_7"
    REASON_8 = "reason_8"
    REASON_9 = "reason_9"
    REASON_10 = "reason_10"
    REASON_11 = "reason_11"
    REASON_12 = "reason_12"


class Dialog(StrEnum):
    DRAFT = "check_draft"
    TRIAGE = "triage"
    REASONS = "reasons"
    REASON_NAMES = "reason_names"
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
    REASON_NAME = "reason_name"


class Event(StrEnum):
    HOME_OPENED = "app_home_opened"
    UNINSTALLED = "app_uninstalled"
    TOKENS_REVOKED = "tokens_revoked"


LABEL_SHORTCUTS = {Shortcut(f"label_{label}"): label for label in Label}
TRIAGE_BUTTONS = {Action(f"triage_{label}"): label for label in Label}
REASON_BUTTONS = [Action(f"reason_{number}") for number in range(1, MOST_REASONS + 1)]

# What Slack's menus call the two shortcuts that open a dialog.
MENU_NAME = "More from tonecheck"
DRAFT_NAME = "Check a draft"

display_information:
  name: tonecheck
  description: A private tone check for drafts, and an honest count of replies
features:
  app_home:
    home_tab_enabled: true
    messages_tab_enabled: true
    messages_tab_read_only_enabled: true
  bot_user:
    display_name: tonecheck
    always_online: false
  slash_commands:
  - command: /tonecheck
    description: See privately how a draft may read
    usage_hint: '[draft | link | thread link]'
    should_escape: true
  - command: /mood
    description: Count plainly loaded words in a text
    usage_hint: text
    should_escape: true
  - command: /ratio
    description: Count your labels on a thread
    usage_hint: '[link | report | 60 30 10 | help]'
    should_escape: true
  shortcuts:
  - name: 'Label: positive'
    type: message
    callback_id: label_positive
    description: Privately label this reply positive
  - name: 'Label: neutral'
    type: message
    callback_id: label_neutral
    description: Privately label this reply neutral
  - name: 'Label: negative'
    type: message
    callback_id: label_negative
    description: Privately label this reply negative
  - name: 'Label: skip'
    type: message
    callback_id: label_skip
    description: Privately label this reply skip
  - name: More from tonecheck
    type: message
    callback_id: message_menu
    description: Privately label or count this thread, or check this message's tone
  - name: Check a draft
    type: global
    callback_id: check_draft
    description: See privately how a draft may read, and mend it
oauth_config:
  scopes:
    bot:
    - commands
    - chat:write
    - channels:history
    - groups:history
    - channels:read
    - groups:read
    - users:read
    - im:write
    - files:write
settings:
  event_subscriptions:
    bot_events:
    - app_home_opened
    - app_uninstalled
    - tokens_revoked
  interactivity:
    is_enabled: true
  org_deploy_enabled: false
  socket_mode_enabled: true
  token_rotation_enabled: false

<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/cellar/editor">
    <file>address_dialog.ui</file>
    <file>alert_row.ui</file>
    <file>alerts_panel.ui</file>
    <file>asset_row.ui</file>
    <file>audit_panel.ui</file>
    <file>budget_row.ui</file>
    <file>budgets_panel.ui</file>
    <file>camera_controls.ui</file>
    <file>camera_hint.ui</file>
    <file>cook_status.ui</file>
    <file>dossier_row.ui</file>
    <file>dossier_section.ui</file>
    <file>edit_tools.ui</file>
    <file>findings_view.ui</file>
    <file>game_bar.ui</file>
    <file>game_page.ui</file>
    <file>history_controls.ui</file>
    <file>inspector.ui</file>
    <file>layer_row.ui</file>
    <file>legend.ui</file>
    <file>level_table.ui</file>
    <file>map_fallback.ui</file>
    <file>map_panel.ui</file>
    <file>message_list.ui</file>
    <file>placement_editor.ui</file>
    <file>problems_button.ui</file>
    <file>problems_panel.ui</file>
    <file>replay_button.ui</file>
    <file>search_list.ui</file>
    <file>style.css</file>
    <file>timeline_panel.ui</file>
    <file>view_controls.ui</file>
    <file>welcome_page.ui</file>
    <file>window.ui</file>
    <file>world_page.ui</file>
    <file alias="icons/scalable/apps/cellar.svg">cellar.svg</file>
    <file alias="icons/scalable/apps/cellar-symbolic.svg">cellar-symbolic.svg</file>
    <file alias="icons/scalable/actions/cellar-dock-bottom-symbolic.svg">dock-bottom-symbolic.svg</file>
    <file alias="icons/scalable/actions/cellar-dock-left-symbolic.svg">dock-left-symbolic.svg</file>
    <file alias="icons/scalable/actions/cellar-dock-right-symbolic.svg">dock-right-symbolic.svg</file>
  </gresource>
</gresources>

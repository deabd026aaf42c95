<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/cellar/editor">
    <file>figures_panel.ui</file>
    <file>legend.ui</file>
    <file>message_list.ui</file>
    <file>style.css</file>
    <file>window.ui</file>
    <file alias="icons/scalable/apps/cellar-symbolic.svg">cellar-symbolic.svg</file>
  </gresource>
</gresources>

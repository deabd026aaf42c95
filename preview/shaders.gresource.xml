<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/cellar/preview">
    <file>shaders/atmosphere.glsl</file>
    <file>shaders/color.glsl</file>
    <file>shaders/ellipse.glsl</file>
    <file>shaders/harmonics.glsl</file>
    <file>shaders/light.glsl</file>
    <file>shaders/lines.frag.glsl</file>
    <file>shaders/lines.vert.glsl</file>
    <file>shaders/material.glsl</file>
    <file>shaders/mesh.vert.glsl</file>
    <file>shaders/output.glsl</file>
    <file>shaders/project.vert.glsl</file>
    <file>shaders/shadow.frag.glsl</file>
    <file>shaders/sky.frag.glsl</file>
    <file>shaders/sky.vert.glsl</file>
    <file>shaders/splat.frag.glsl</file>
    <file>shaders/splat.vert.glsl</file>
    <file>shaders/surface.frag.glsl</file>
    <file>shaders/view.glsl</file>
    <file>shaders/wire.frag.glsl</file>
  </gresource>
</gresources>

<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-leafbook">
    <comment>Leafbook project</comment>
    <sub-class-of type="application/zip"/>
    <icon name="leafbook"/>
    <glob pattern="*.leafbook"/>
  </mime-type>
</mime-info>

<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-danbi">
    <comment>DANBI stream graph</comment>
    <sub-class-of type="text/plain"/>
    <icon name="danbi-studio"/>
    <glob pattern="*.danbi"/>
  </mime-type>
</mime-info>

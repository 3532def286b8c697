<?xml version="1.0" encoding="UTF-8"?>
<!-- The libraries are silent in every command, since their output can hold credentials. Log turns our own lines on. -->
<configuration>
  <root level="OFF"/>
</configuration>

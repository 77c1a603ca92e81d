<?xml version="1.0" encoding="UTF-8"?>
<!-- For fuzzing: much of what a layout can say, laid over the packets of fixtures/modem.dlf. -->
<layout table="scan" code="0xB0C0">
  <field name="version" type="u8"/>
  <bits type="u8">
    <field name="cell_count" width="2"/>
    <field name="state" width="2"><enum value="0" name="idle"/></field>
    <field name="rest" width="4"/>
  </bits>
  <switch field="state">
    <case value="0 1">
      <repeat table="cells" count="cell_count">
        <field name="pci" type="u16"/>
        <field name="rsrp_dbm" type="i16" scale="0.0625" offset="-180" unit="dBm"/>
        <field name="gain" type="f32"/>
        <field name="note" type="text" length="version"/>
      </repeat>
    </case>
    <case value="2 3">
      <repeat table="entries">
        <field name="id" type="u8"><enum value="1" name="fft"/></field>
        <field name="kind" type="u8"/>
        <field name="ticks" type="u32"/>
        <field name="packets" type="u64"/>
        <marker event="id" type="kind" start="0" end="1" thread="version" packets="packets"
                ticks="ticks" ticks-per-second="19200000" call-packets="12"/>
      </repeat>
    </case>
  </switch>
</layout>

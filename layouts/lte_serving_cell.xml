<?xml version="1.0" encoding="UTF-8"?>
<!-- The LTE cell that the modem is camped on:
     diagconv table LOG lte_serving_cell, with this file as its layout -->
<layout table="lte_serving_cell" code="0xB0C2">
  <field name="version" type="u8"/>
  <switch field="version">
    <case value="3">
      <field name="pci" type="u16"/>
      <field name="downlink_earfcn" type="u32"/>
      <field name="uplink_earfcn" type="u32"/>
      <field name="downlink_bandwidth" type="u8"/>
      <field name="uplink_bandwidth" type="u8"/>
      <field name="cell_id" type="u32"/>
      <field name="tac" type="u16"/>
      <field name="band" type="u32"/>
      <field name="mcc" type="u16"/>
      <field name="mnc_digits" type="u8"/>
      <field name="mnc" type="u16"/>
      <field name="access" type="u8"/>
    </case>
  </switch>
</layout>

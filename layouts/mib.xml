<?xml version="1.0" encoding="UTF-8"?>
<layouts>
  <table name="mib" description="A master information block that the modem read from a cell.">
    <column name="code"/>
    <column name="technology" description="The radio technology: lte or nr."/>
    <column name="arfcn" possible="0..3279165"
            description="The downlink channel: an EARFCN or an NR-ARFCN."/>
    <column name="pci" possible="0..1007" description="The physical cell id."/>
    <column name="sfn" possible="0..1023" description="The system frame number."/>
    <column name="antennas" possible="1 2 4" description="How many antennas an LTE cell sends on."/>
    <column name="resource_blocks" possible="6 15 25 50 75 100"
            description="The downlink width of an LTE cell."/>
    <column name="subscription"/>
  </table>

  <layout table="mib" code="0xB0C1">
    <header name="code"/>
    <header name="subscription"/>
    <set name="technology" text="lte"/>
    <field name="version" type="u8"/>
    <switch field="version"><case value="1 2 3 16 17"/></switch>
    <field name="pci" type="u16" possible="0..503"/>
    <switch field="version">
      <case value="1"><field name="arfcn" type="u16"/></case>
      <default><field name="arfcn" type="u32" possible="0..262143"/></default>
    </switch>
    <field name="sfn" type="u16"/>
    <!-- Versions 16 and 17 are of NB-IoT, which has no width. -->
    <switch field="version">
      <case value="1 2 3">
        <field name="antennas" type="u8"/><field name="resource_blocks" type="u8"/>
      </case>
      <case value="16"/>
      <case value="17"><field name="antennas" type="u8" at="17"/></case>
    </switch>
    <skip/>
  </layout>

  <layout table="mib" code="0xB822">
    <header name="code"/>
    <header name="subscription"/>
    <set name="technology" text="nr"/>
    <field name="minor" type="u16"/>
    <field name="major" type="u16"/>
    <set name="version" text="{major}.{minor}"/>
    <field name="both" type="u32" at="0"/>
    <switch field="both"><case value="0x00000003 0x00020000"/></switch>
    <field name="pci" type="u16"/>
    <field name="arfcn" type="u32"/>
    <field name="sfn" type="u16" width="10"/>
    <skip/>
  </layout>
</layouts>

<?xml version="1.0" encoding="UTF-8"?>
<!-- Experimental: no real packet has been checked against this. -->
<layouts>
  <table name="nr_pdsch_blocks" since="0.3"
         description="One 5G downlink transmission in a slot, passed or failed; unchecked.">
    <column name="sfn" possible="0..1023" description="The system frame in which it came."/>
    <column name="slot" description="The slot of that frame."/>
    <column name="pci" possible="0..1007" description="The physical cell id."/>
    <column name="bytes" unit="bytes" description="Its size, without CRC."/>
    <column name="mcs" description="An index into the table of modulations that the
    network chose."/>
    <column name="resource_blocks" description="How many resource blocks it was sent on."/>
    <column name="harq" description="The HARQ process."/>
    <column name="layers" description="How many spatial layers were in use."/>
    <column name="crc_passed" description="1 if the block was received whole."/>
    <column name="subscription"/>
  </table>

  <layout table="nr_pdsch_blocks" code="0xB887">
    <header name="subscription"/>
    <field name="minor" type="u16"/>
    <field name="major" type="u16"/>
    <set name="version" text="{major}.{minor}"/>
    <field name="both" type="u32" at="0"/>
    <switch field="both"><case value="0x0003000D"/></switch>
    <field name="records" type="u8" at="7"/>
    <repeat count="records" stride="44">
      <row>
        <field name="sfn" type="u32" at="8" shift="5" width="10"/>
        <field name="slot" type="u32" at="8" shift="15" width="5"/>
        <field name="pci" type="u32" at="12" width="10"/>
        <field name="bytes" type="u32" at="16" shift="5" width="18"/>
        <field name="mcs" type="u32" at="16" shift="26" width="5"/>
        <field name="resource_blocks" type="u32" at="20" width="8"/>
        <field name="harq" type="u32" at="20" shift="11" width="4"/>
        <field name="further_layers" type="u32" at="20" shift="29" width="2"/>
        <field name="crc_passed" type="u32" at="24" width="1"/>
        <set name="layers" formula="further_layers + 1"/>
      </row>
    </repeat>
    <skip/>
  </layout>
</layouts>

<?xml version="1.0" encoding="UTF-8"?>
<!-- Experimental: no real packet has been checked against this.
     The option layout.optional=position turns it on. -->
<layouts>
  <table name="position" description="A position fix of the modem's satellite receiver; unchecked.">
    <column name="version" description="The version of the packet."/>
    <column name="source" description="What the fix was worked out by."/>
    <column name="gps_week" description="The GPS week of the fix."/>
    <column name="week_time_ms" possible="0..604799999" unit="ms"
            description="The time since that week began."/>
    <column name="latitude_deg" possible="-90..90" unit="deg" decimals="7"
            description="North of the equator."/>
    <column name="longitude_deg" possible="-180..180" unit="deg" decimals="7"
            description="East of Greenwich."/>
    <column name="height_m" possible="-1000..100000" unit="m"
            description="The height above the ellipsoid."/>
    <column name="heading_deg" possible="-360..360" unit="deg" decimals="1"
            description="The direction of travel."/>
    <column name="east_mps" possible="-1000..1000" unit="m/s"
            description="The speed towards the east."/>
    <column name="north_mps" possible="-1000..1000" unit="m/s"
            description="The speed towards the north."/>
    <column name="up_mps" possible="-1000..1000" unit="m/s" description="The speed upwards."/>
    <column name="subscription"/>
  </table>

  <encoding name="radians" type="f64" scale="57.29577951308232"/>

  <layout table="position" code="0x1476">
    <header name="subscription"/>
    <remaining name="bytes"/>
    <field name="version" type="u8"/>
    <!-- Version 2 has two shapes, which the size tells apart. -->
    <set name="is_mdm9600" formula="version = 2 and bytes = 797"/>
    <switch field="version">
      <case value="1 2 7 8 10">
        <set name="week_at" formula="23 - 4 * is_mdm9600"/>
        <set name="least_bytes" number="291"/>
      </case>
      <case value="13 21 24">
        <set name="week_at" number="32"/>
        <set name="least_bytes" number="407"/>
      </case>
    </switch>
    <set name="known_size" formula="bytes >= least_bytes"/>
    <switch field="known_size"><case value="1"/></switch>
    <field name="source" type="u8" at="5">
      <enum value="0" name="none"/>
      <enum value="1" name="least_squares"/>
      <enum value="2" name="kalman"/>
      <enum value="3" name="injected"/>
      <enum value="4" name="database"/>
    </field>
    <field name="gps_week" type="u16" at="week_at" missing="0xFFFF"/>
    <field name="week_time_ms" type="u32"/>
    <switch field="source">
      <case value="0"/>
      <default>
        <skip length="11"/>
        <field name="latitude_deg" encoding="radians"/>
        <field name="longitude_deg" encoding="radians"/>
        <field name="height_m" type="f32"/>
        <switch field="is_mdm9600">
          <case value="1"/>
          <case value="0">
            <field name="heading_deg" encoding="radians" type="f32"/>
            <skip length="4"/>
            <field name="east_mps" type="f32"/>
            <field name="north_mps" type="f32"/>
            <field name="up_mps" type="f32"/>
          </case>
        </switch>
      </default>
    </switch>
    <skip/>
  </layout>
</layouts>

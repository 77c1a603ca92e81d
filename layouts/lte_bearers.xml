<?xml version="1.0" encoding="UTF-8"?>
<layouts>
  <table name="lte_bearers" since="0.3"
         description="A report of an EPS bearer's state. Most releases are not reported.">
    <column name="bearer" possible="5..15" description="The bearer's id, which is its SIM's own."/>
    <column name="type" possible="0 1" description="default or dedicated."/>
    <column name="state" role="label" description="inactive, activating, active or modifying."/>
    <column name="qci"
            description="The class of service: 1 is voice, 5 IMS signalling, 6 to 9
            ordinary data."/>
    <column name="subscription"/>
  </table>

  <layout table="lte_bearers" code="0xB0E5">
    <header name="subscription"/>
    <field name="version" type="u8"/>
    <switch field="version"><case value="1"/></switch>
    <field name="bearer" type="u8" at="2" missing="0"/>
    <field name="state" type="u8">
      <enum value="0" name="inactive"/>
      <enum value="1" name="activating"/>
      <enum value="2" name="active"/>
      <enum value="3" name="modifying"/>
    </field>
    <field name="has_qci" type="u8" at="10"/>
    <switch field="bearer">
      <case value="5 6 7 8 9 10 11 12 13 14 15">
        <field name="type" type="u8" at="1">
          <enum value="0" name="default"/>
          <enum value="1" name="dedicated"/>
        </field>
        <switch field="has_qci">
          <case value="0"/>
          <default><field name="qci" type="u8" at="11"/></default>
        </switch>
      </case>
      <default/>
    </switch>
    <skip/>
  </layout>
</layouts>

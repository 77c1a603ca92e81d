<?xml version="1.0" encoding="UTF-8"?>
<layouts>
  <table name="lte_emm_state" description="A report of the modem's standing with the LTE network.">
    <column name="state" role="label" description="The state of EPS mobility management."/>
    <column name="substate" description="The substate, where the state has any."/>
    <column name="plmn" description="The network, as MCC-MNC."/>
    <column name="guti_valid" description="1 if the modem holds a temporary identity (GUTI)."/>
    <column name="guti_plmn" description="The network that gave the GUTI."/>
    <column name="mme_group" description="The GUTI's MME group."/>
    <column name="mme_code" description="The GUTI's MME code."/>
    <column name="m_tmsi" identity="true"
            description="The GUTI's number for the subscriber; empty without --identities."/>
    <column name="subscription"/>
  </table>

  <layout table="lte_emm_state" code="0xB0EE">
    <header name="subscription"/>
    <field name="version" type="u8"/>
    <switch field="version"><case value="2"/></switch>
    <field name="state" type="u8">
      <enum value="0" name="null"/>
      <enum value="1" name="deregistered"/>
      <enum value="2" name="attaching"/>
      <enum value="3" name="registered"/>
      <enum value="4" name="updating_tracking_area"/>
      <enum value="5" name="requesting_service"/>
      <enum value="6" name="detaching"/>
    </field>
    <switch field="state">
      <case value="1">
        <field name="substate" type="u16">
          <enum value="0" name="no_imsi"/>
          <enum value="1" name="plmn_search"/>
          <enum value="2" name="attach_needed"/>
          <enum value="3" name="no_cell"/>
          <enum value="4" name="attempting_attach"/>
          <enum value="5" name="normal"/>
          <enum value="6" name="limited"/>
        </field>
      </case>
      <case value="2">
        <field name="substate" type="u16">
          <enum value="0" name="awaiting_network"/>
          <enum value="1" name="awaiting_esm"/>
        </field>
      </case>
      <case value="3 4 5">
        <field name="substate" type="u16">
          <enum value="0" name="normal"/>
          <enum value="1" name="update_needed"/>
          <enum value="2" name="attempting_update"/>
          <enum value="3" name="no_cell"/>
          <enum value="4" name="plmn_search"/>
          <enum value="5" name="limited"/>
        </field>
      </case>
      <default/>
    </switch>
    <field name="plmn" type="plmn" at="4"/>
    <field name="guti_valid" type="u8"/>
    <switch field="guti_valid">
      <case value="0"/>
      <default>
        <field name="guti_plmn" type="plmn" at="9"/>
        <field name="mme_group" type="u16"/>
        <field name="mme_code" type="u8"/>
        <field name="m_tmsi" type="u32"/>
      </default>
    </switch>
    <skip/>
  </layout>
</layouts>

<?xml version="1.0" encoding="UTF-8"?>
<layouts>
  <table name="link_quality" since="0.3" kind="samples"
         description="One judgement by the modem of whether it can still hear its LTE cell.">
    <column name="sfn" possible="0..1023" description="The system frame that was judged."/>
    <column name="subframe" possible="0..9" description="The subframe of that frame."/>
    <column name="out_of_sync_bler_percent" possible="0..100" unit="%" role="counter" worse="higher"
            plot-group="Control channel errors"
            description="The control channel's estimated error rate; above 10 is out of sync."/>
    <column name="in_sync_bler_percent" possible="0..100" unit="%" worse="higher"
            description="The estimate by which the modem counts itself in sync again."/>
    <column name="out_of_sync_count" worse="higher"
            description="How often in a row it was out of sync. At the cell's N310, T310 starts."/>
    <column name="in_sync_count" description="How often in a row it was in sync."/>
    <column name="t310_running" description="1 while the timer runs that gives the cell up."/>
    <column name="t310_expired" description="1 if that timer has run out, and the link failed."/>
    <column name="subscription"/>
  </table>

  <!-- 100 / 32768 -->
  <encoding name="error_rate" type="u16" scale="0.0030517578125"/>

  <layout table="link_quality" code="0xB18A">
    <header name="subscription"/>
    <field name="version" type="u8"/>
    <switch field="version"><case value="1"/></switch>
    <field name="records" type="u8" at="3"/>
    <repeat count="records" stride="12">
      <row>
        <bits type="u16"><field name="sfn" width="10"/><field name="subframe" width="4"/></bits>
        <field name="out_of_sync_bler_percent" encoding="error_rate"/>
        <field name="in_sync_bler_percent" encoding="error_rate"/>
        <bits type="u16">
          <field name="out_of_sync_count" width="5"/><field name="in_sync_count" width="5"/>
        </bits>
        <field name="t310" type="u8" possible="0..2"/>
        <set name="t310_running" formula="t310 = 1"/>
        <set name="t310_expired" formula="t310 = 2"/>
      </row>
    </repeat>
    <skip/>
  </layout>
</layouts>

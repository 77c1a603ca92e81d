<!-- What the layout language has gained since every_feature.xml, as a seed for the fuzzer. -->
<layouts>
  <table name="cell_measurements"><column name="note" description="A text."/></table>
  <encoding name="level" type="i16" shift="2" width="9" scale="0.1" missing="-1"/>
  <layout table="cell_measurements" code="0xB0C0">
    <header name="code"/>
    <field name="size" type="u8" width="4"/>
    <block length="size" less="1" at="2">
      <repeat stride="size">
        <row>
          <field name="rsrp_dbm" encoding="level" at="1"/>
          <greatest name="snr_db" of="rsrp_dbm size"/>
          <set name="note" text="{size:size}/{snr_db}"/>
        </row>
      </repeat>
    </block>
  </layout>
  <layout table="states" event="1606" kind="samples">
    <field name="state" type="u8" role="counter" plot-group="States"/>
    <set name="three" number="3"/>
    <switch field="state">
      <case equals="three"><skip/></case>
      <default><repeat table="networks" carry="state"><field name="plmn" type="plmn"/></repeat></default>
    </switch>
  </layout>
  <layout table="lists" code="0xB0EC 0xB0ED">
    <remaining name="rest"/>
    <field name="more" type="packed" width="3" possible="0 2..5"/>
    <previous name="before" of="rest" per="more" first="0"/>
    <set name="change" formula="(rest - before) / more % 7 or 1 >= 2"/>
    <partial>
      <repeat while="more" rounds="items">
        <row><skip width="11"/></row>
        <field name="more" type="packed" width="1"/>
      </repeat>
    </partial>
  </layout>
</layouts>

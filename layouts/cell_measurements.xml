<?xml version="1.0" encoding="UTF-8"?>
<layouts>
  <table name="cell_measurements" kind="samples"
         description="One measurement of one cell's signal.">
    <column name="code"/>
    <column name="technology" description="The radio technology: lte or nr."/>
    <column name="role" role="label"
            description="What the cell is to the modem: serving, neighbour or detected."/>
    <column name="carrier" possible="0..31"
            description="0 on the primary carrier, and more on secondary ones."/>
    <column name="arfcn" possible="0..3279165"
            description="The downlink channel: an EARFCN or an NR-ARFCN."/>
    <column name="pci" possible="0..1007" description="The physical cell id."/>
    <column name="rsrp_dbm" unit="dBm" role="counter" worse="lower" headline="true"
            plot-group="Signal strength" description="The reference signal's received power."/>
    <column name="rsrq_db" unit="dB" role="counter" worse="lower"
            plot-group="Signal quality" description="The reference signal's received quality."/>
    <column name="rssi_dbm" unit="dBm" role="counter" plot-group="Power on the channel"
            description="All power received on the channel, noise included."/>
    <column name="snr_db" unit="dB" decimals="1" role="counter" worse="lower" headline="true"
            plot-group="Signal to noise" description="The better antenna's signal to noise ratio."/>
    <column name="cell" role="lane" description="The cell, as technology, channel and PCI."/>
    <column name="sfn" possible="0..1023" description="The system frame in which it was measured."/>
    <column name="subframe" possible="0..9" description="The subframe of that frame."/>
    <column name="filtered_rsrp_dbm" unit="dBm" description="The modem's own mean of the RSRP."/>
    <column name="filtered_rsrq_db" unit="dB" description="The modem's own mean of the RSRQ."/>
    <column name="rsrp_0_dbm" unit="dBm" description="The RSRP at antenna 0."/>
    <column name="rsrp_1_dbm" unit="dBm" description="The RSRP at antenna 1."/>
    <column name="rsrq_0_db" unit="dB" description="The RSRQ at antenna 0."/>
    <column name="rsrq_1_db" unit="dB" description="The RSRQ at antenna 1."/>
    <column name="rssi_0_dbm" unit="dBm" description="The RSSI at antenna 0."/>
    <column name="rssi_1_dbm" unit="dBm" description="The RSSI at antenna 1."/>
    <column name="snr_0_db" unit="dB" decimals="1" description="The SNR at antenna 0."/>
    <column name="snr_1_db" unit="dB" decimals="1" description="The SNR at antenna 1."/>
    <column name="subscription"/>
  </table>

  <encoding name="pci" type="u16" possible="0..503"/>
  <encoding name="earfcn" type="u32" possible="0..262143"/>

  <!-- A raw 0 is an idle antenna, or the floor of the scale. -->
  <encoding name="rsrp" type="u32" width="12" scale="0.0625" offset="-180" missing="0"
            possible="-170..0"/>
  <encoding name="rsrq" type="u32" width="10" scale="0.0625" offset="-30" missing="0"
            possible="-30..10"/>
  <encoding name="rssi" type="u32" width="11" scale="0.0625" offset="-110" missing="0"
            possible="-110..10"/>
  <encoding name="snr" type="u32" width="9" scale="0.1" offset="-20" missing="0"/>
  <encoding name="wide_snr" type="u32" width="10" scale="0.1" offset="-48" missing="0"
            possible="-48..50"/>
  <encoding name="short_rsrp" type="i16" scale="0.0625" offset="-180" missing="0"
            possible="-170..0"/>
  <encoding name="short_rsrq" type="i16" scale="0.0625" offset="-30" missing="0"
            possible="-45..10"/>
  <encoding name="nr_rsrp" type="i32" scale="0.0078125" missing="0" possible="-170..0"/>
  <encoding name="nr_rsrq" type="i32" scale="0.0078125" missing="0" possible="-60..20"/>

  <!-- LTE serving cells and neighbours, for each antenna. The version that counts is the
       subpacket's. Its `shape` is the version whose offsets it has. -->
  <layout table="cell_measurements" code="0xB193">
    <header name="code"/>
    <header name="subscription"/>
    <set name="technology" text="lte"/>
    <field name="version" type="u8"/>
    <field name="subpackets" type="u8"/>
    <switch field="version"><case value="1"/></switch>
    <repeat count="subpackets" at="4">
      <field name="id" type="u8"/>
      <field name="version" type="u8"/>
      <field name="size" type="u16"/>
      <block length="size" less="4">
        <switch field="id">
          <case value="0x19">
            <remaining name="body_bytes"/>
            <switch field="version">
              <case value="18"><set name="cells" number="1"/></case>
              <default><field name="cells" type="u16" at="4"/></default>
            </switch>
            <switch field="version">
              <case value="18 19 22 24 35 36 40 48 56 59 60 66">
                <set name="shape" formula="version"/>
              </case>
              <!-- Some say that this one has the shape of 48. Its size tells if it has. -->
              <case value="50">
                <set name="shape" formula="50 - 2 * (body_bytes = 12 + 140 * cells)"/>
              </case>
            </switch>
            <!-- The size of a cell includes its lead, and its offsets count from behind that. -->
            <switch field="shape">
              <case value="18"><set name="first" number="4"/><set name="step" number="88"/></case>
              <case value="19"><set name="first" number="8"/><set name="step" number="88"/></case>
              <case value="22"><set name="first" number="8"/><set name="step" number="120"/></case>
              <case value="24"><set name="first" number="8"/><set name="step" number="92"/></case>
              <case value="35"><set name="first" number="8"/><set name="step" number="124"/></case>
              <case value="36"><set name="first" number="8"/><set name="step" number="128"/></case>
              <case value="40"><set name="first" number="8"/><set name="step" number="132"/></case>
              <case value="48"><set name="first" number="12"/><set name="step" number="140"/></case>
              <case value="50 56">
                <set name="first" number="8"/><set name="step" number="164"/>
                <set name="lead" number="8"/>
              </case>
              <case value="59 60">
                <set name="first" number="8"/><set name="step" number="148"/>
                <set name="lead" number="8"/>
              </case>
              <case value="66">
                <set name="first" number="8"/><set name="step" number="144"/>
                <set name="lead" number="8"/>
              </case>
            </switch>
            <!-- Unused cells may follow. A body of any other size has a shape that is
                 not known. -->
            <set name="fitting_bytes" formula="body_bytes - (body_bytes - first) % step"/>
            <switch field="body_bytes"><case equals="fitting_bytes"/></switch>
            <field name="arfcn" encoding="earfcn" at="0"/>
            <repeat count="cells" at="first" stride="step">
              <block at="lead" length="step" less="lead">
                <row>
                  <field name="pci" encoding="pci" at="0" width="9"/>
                  <field name="carrier" type="u16" at="0" shift="9" width="3"/>
                  <bits type="u16" at="4">
                    <field name="sfn" width="10"/><field name="subframe" width="4"/>
                  </bits>
                  <field name="rsrp_1_dbm" encoding="rsrp" at="20" shift="12"/>
                  <set name="cell" text="{technology} {arfcn}/{pci}"/>
                  <!-- Where a packet has several cells, a flag tells which of them serve. Its
                       place is not known in 50 and 56, so there such cells have no role. -->
                  <switch field="cells">
                    <case value="1"><set name="role" text="serving"/></case>
                    <default>
                      <switch field="shape">
                        <case value="50 56"/>
                        <case value="59 60 66">
                          <field name="serves" type="u16" at="0" shift="15"/>
                        </case>
                        <default>
                          <field name="serves" type="u16" at="0" shift="12" width="1"/>
                        </default>
                      </switch>
                      <switch field="serves">
                        <case value="1"><set name="role" text="serving"/></case>
                        <case value="0"><set name="role" text="neighbour"/></case>
                        <default/>
                      </switch>
                    </default>
                  </switch>
                  <!-- In 24, the place of this one is in doubt. -->
                  <switch field="shape">
                    <case value="24"/>
                    <default><field name="rsrp_0_dbm" encoding="rsrp" at="16" shift="10"/></default>
                  </switch>
                  <switch field="shape">
                    <case value="18 19 24">
                      <field name="rsrq_0_db" encoding="rsrq" at="28" shift="12"/>
                      <field name="rsrq_1_db" encoding="rsrq" at="32"/>
                      <field name="rsrq_db" encoding="rsrq" at="32" shift="20"/>
                      <field name="rssi_0_dbm" encoding="rssi" at="36" shift="10"/>
                      <field name="rssi_1_dbm" encoding="rssi" at="36" shift="21"/>
                      <field name="rssi_dbm" encoding="rssi" at="40"/>
                    </case>
                    <case value="22">
                      <field name="rsrq_0_db" encoding="rsrq" at="32" shift="12"/>
                      <field name="rsrq_1_db" encoding="rsrq" at="36"/>
                      <field name="rsrq_db" encoding="rsrq" at="40" shift="10"/>
                      <field name="rssi_0_dbm" encoding="rssi" at="44" shift="10"/>
                      <field name="rssi_1_dbm" encoding="rssi" at="44" shift="21"/>
                      <field name="rssi_dbm" encoding="rssi" at="52"/>
                    </case>
                    <case value="35 36">
                      <field name="filtered_rsrp_dbm" encoding="rsrp" at="32" shift="12"/>
                      <field name="rsrq_0_db" encoding="rsrq" at="36"/>
                      <field name="rsrq_1_db" encoding="rsrq" at="36" shift="20"/>
                      <field name="rsrq_db" encoding="rsrq" at="44"/>
                      <field name="rssi_0_dbm" encoding="rssi" at="48"/>
                      <field name="rssi_1_dbm" encoding="rssi" at="48" shift="11"/>
                      <field name="rssi_dbm" encoding="rssi" at="56"/>
                    </case>
                    <case value="40 48 50 56 59 60 66">
                      <field name="filtered_rsrp_dbm" encoding="rsrp" at="36" shift="12"/>
                      <field name="rsrq_0_db" encoding="rsrq" at="40"/>
                      <field name="rsrq_1_db" encoding="rsrq" at="40" shift="20"/>
                      <field name="rsrq_db" encoding="rsrq" at="48"/>
                      <field name="filtered_rsrq_db" encoding="rsrq" at="48" shift="20"/>
                      <field name="rssi_0_dbm" encoding="rssi" at="52"/>
                      <field name="rssi_1_dbm" encoding="rssi" at="52" shift="11"/>
                      <field name="rssi_dbm" encoding="rssi" at="60"/>
                    </case>
                  </switch>
                  <!-- In 35, 40 and 66, other tools read a copy of the RSRP on a scale
                       of its own. -->
                  <switch field="shape">
                    <case value="18 19 24">
                      <field name="rsrp_dbm" encoding="rsrp" at="24" shift="12"/>
                    </case>
                    <case value="22">
                      <field name="rsrp_dbm" encoding="rsrp" at="28" shift="12"/>
                    </case>
                    <case value="35">
                      <field name="rsrp_dbm" encoding="rsrp" at="28" shift="12" offset="-140"/>
                    </case>
                    <case value="36"><field name="rsrp_dbm" encoding="rsrp" at="32"/></case>
                    <case value="40 66">
                      <field name="rsrp_dbm" encoding="rsrp" at="32" shift="12" offset="-140"/>
                    </case>
                    <case value="48 50 56 59 60">
                      <field name="rsrp_dbm" encoding="rsrp" at="36"/>
                    </case>
                  </switch>
                  <switch field="shape">
                    <case value="18 19 24">
                      <field name="snr_0_db" encoding="snr" at="64"/>
                      <field name="snr_1_db" encoding="snr" at="64" shift="9"/>
                    </case>
                    <case value="22">
                      <field name="snr_0_db" encoding="snr" at="76"/>
                      <field name="snr_1_db" encoding="snr" at="76" shift="9"/>
                    </case>
                    <case value="35 36">
                      <field name="snr_0_db" encoding="snr" at="80"/>
                      <field name="snr_1_db" encoding="snr" at="80" shift="9"/>
                    </case>
                    <case value="40">
                      <field name="snr_0_db" encoding="snr" at="84"/>
                      <field name="snr_1_db" encoding="snr" at="84" shift="9"/>
                    </case>
                    <case value="48">
                      <field name="snr_0_db" encoding="snr" at="92"/>
                      <field name="snr_1_db" encoding="snr" at="92" shift="9"/>
                    </case>
                    <case value="60">
                      <field name="snr_0_db" encoding="wide_snr" at="100"/>
                      <field name="snr_1_db" encoding="wide_snr" at="100" shift="10"/>
                    </case>
                    <default/>
                  </switch>
                  <greatest name="snr_db" of="snr_0_db snr_1_db"/>
                </row>
              </block>
            </repeat>
          </case>
          <default/>
        </switch>
      </block>
    </repeat>
    <skip/>
  </layout>

  <!-- LTE while connected: the serving cell, its neighbours, and cells that were only detected. -->
  <layout table="cell_measurements" code="0xB179">
    <header name="code"/>
    <header name="subscription"/>
    <set name="technology" text="lte"/>
    <field name="version" type="u8"/>
    <switch field="version"><case value="3 4 56"/></switch>
    <field name="carrier" type="u8" at="4" width="3"/>
    <switch field="version">
      <case value="3">
        <field name="arfcn" type="u16" at="8"/><set name="first_neighbour" number="24"/>
      </case>
      <case value="4 56">
        <field name="arfcn" encoding="earfcn" at="8"/><set name="first_neighbour" number="28"/>
      </case>
    </switch>
    <block length="12">
      <row>
        <set name="role" text="serving"/>
        <field name="pci" encoding="pci"/>
        <set name="cell" text="{technology} {arfcn}/{pci}"/>
        <field name="rsrp_dbm" encoding="short_rsrp" at="4"/>
        <field name="rsrq_db" encoding="short_rsrq" at="8"/>
      </row>
    </block>
    <switch field="version">
      <case value="56"><field name="neighbours" type="u32"/></case>
      <default><field name="neighbours" type="u8"/><field name="detected" type="u8"/></default>
    </switch>
    <repeat count="neighbours" at="first_neighbour" stride="12">
      <row>
        <set name="role" text="neighbour"/>
        <field name="pci" encoding="pci"/>
        <set name="cell" text="{technology} {arfcn}/{pci}"/>
        <field name="rsrp_dbm" encoding="short_rsrp" at="2"/>
        <field name="rsrq_db" encoding="short_rsrq" at="6"/>
      </row>
    </repeat>
    <repeat count="detected" stride="16">
      <row>
        <set name="role" text="detected"/>
        <field name="pci" encoding="pci"/>
        <set name="cell" text="{technology} {arfcn}/{pci}"/>
      </row>
    </repeat>
    <skip/>
  </layout>

  <!-- LTE while idle: the serving cell. -->
  <layout table="cell_measurements" code="0xB17F">
    <header name="code"/>
    <header name="subscription"/>
    <set name="technology" text="lte"/>
    <set name="role" text="serving"/>
    <field name="version" type="u8"/>
    <switch field="version">
      <case value="4"><field name="arfcn" type="u16" at="4"/><set name="levels" number="8"/></case>
      <case value="5">
        <!-- An EARFCN has 18 bits. A packet with more holds something else, such as text. -->
        <field name="earfcn_excess" type="u32" at="4" shift="18"/>
        <switch field="earfcn_excess"><case value="0"/></switch>
        <field name="arfcn" type="u32" at="4"/><set name="levels" number="12"/>
      </case>
    </switch>
    <field name="pci" encoding="pci" width="9"/>
    <set name="cell" text="{technology} {arfcn}/{pci}"/>
    <block at="levels" length="16">
      <field name="rsrp_dbm" encoding="rsrp" at="0"/>
      <field name="filtered_rsrp_dbm" encoding="rsrp" at="4"/>
      <field name="rsrq_db" encoding="rsrq" at="8"/>
      <field name="filtered_rsrq_db" encoding="rsrq" at="8" shift="20"/>
      <field name="rssi_dbm" encoding="rssi" at="12" shift="10"/>
    </block>
    <skip/>
  </layout>

  <!-- LTE while idle: the neighbours. -->
  <layout table="cell_measurements" code="0xB180">
    <header name="code"/>
    <header name="subscription"/>
    <set name="technology" text="lte"/>
    <set name="role" text="neighbour"/>
    <field name="version" type="u8"/>
    <switch field="version">
      <case value="4"><field name="arfcn" type="u16" at="4"/><set name="first" number="8"/></case>
      <case value="5">
        <field name="arfcn" encoding="earfcn" at="4"/><set name="first" number="12"/>
      </case>
    </switch>
    <field name="cells" type="u16" shift="6"/>
    <repeat count="cells" at="first" stride="32">
      <row>
        <field name="pci" encoding="pci" width="9"/>
        <set name="cell" text="{technology} {arfcn}/{pci}"/>
        <field name="rssi_dbm" encoding="rssi" at="0" shift="9"/>
        <field name="rsrp_dbm" encoding="rsrp" at="0" shift="20"/>
        <field name="rsrq_db" encoding="rsrq" at="8" shift="12"/>
      </row>
    </repeat>
    <skip/>
  </layout>

  <!-- 5G: carriers, each with its cells, each with its beams. -->
  <layout table="cell_measurements" code="0xB97F">
    <header name="code"/>
    <header name="subscription"/>
    <set name="technology" text="nr"/>
    <field name="minor" type="u16"/>
    <field name="major" type="u16"/>
    <set name="version" text="{major}.{minor}"/>
    <field name="both" type="u32" at="0"/>
    <switch field="both">
      <case value="0x00020006">
        <field name="carriers" type="u8" at="4"/>
        <set name="first_carrier" number="8"/><set name="first_cell" number="32"/>
        <set name="cells_at" number="4"/><set name="beam_size" number="44"/>
      </case>
      <case value="0x00020007">
        <field name="carriers" type="u8" at="4"/>
        <set name="first_carrier" number="16"/><set name="first_cell" number="32"/>
        <set name="cells_at" number="4"/><set name="beam_size" number="44"/>
      </case>
      <case value="0x00020009">
        <field name="carriers" type="u8" at="8"/>
        <set name="first_carrier" number="20"/><set name="first_cell" number="32"/>
        <set name="cells_at" number="5"/><set name="beam_size" number="44"/>
      </case>
      <case value="0x0002000A">
        <field name="carriers" type="u8" at="8"/>
        <set name="first_carrier" number="20"/><set name="first_cell" number="32"/>
        <set name="cells_at" number="5"/><set name="beam_size" number="84"/>
      </case>
      <case value="0x00030000">
        <field name="carriers" type="u8" at="8"/>
        <set name="first_carrier" number="20"/><set name="first_cell" number="40"/>
        <set name="cells_at" number="5"/><set name="beam_size" number="84"/>
      </case>
    </switch>
    <repeat count="carriers" at="first_carrier">
      <field name="arfcn" type="u32"/>
      <switch field="both">
        <case value="0x00020006 0x00020007"/>
        <default><field name="carrier" type="u8" missing="0xFF"/></default>
      </switch>
      <field name="cells" type="u8" at="cells_at"/>
      <field name="serving_pci" type="u16" at="6" missing="0xFFFF"/>
      <repeat count="cells" at="first_cell">
        <row>
          <field name="pci" type="u16"/>
          <set name="cell" text="{technology} {arfcn}/{pci}"/>
          <switch field="pci">
            <case equals="serving_pci"><set name="role" text="serving"/></case>
            <default><set name="role" text="neighbour"/></default>
          </switch>
          <field name="beams" type="u8" at="4"/>
          <field name="rsrp_dbm" encoding="nr_rsrp" at="8"/>
          <field name="rsrq_db" encoding="nr_rsrq"/>
          <repeat count="beams" stride="beam_size"/>
        </row>
      </repeat>
    </repeat>
  </layout>
</layouts>

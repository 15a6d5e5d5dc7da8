"""The English names of countries, and the adjectives and nouns for their people."""

from rdfkbc.link.names import name_key

# name / other names : adjectives
_TABLE = """
Afghanistan: Afghan; Albania: Albanian; Algeria: Algerian; Angola: Angolan; Argentina: Argentine, Argentinian;
Armenia: Armenian; Australia: Australian; Austria: Austrian; Azerbaijan: Azerbaijani; Bahrain: Bahraini;
Bangladesh: Bangladeshi; Barbados: Barbadian; Belarus: Belarusian; Belgium: Belgian; Bhutan: Bhutanese;
Bolivia: Bolivian; Bosnia and Herzegovina / Bosnia: Bosnian; Brazil: Brazilian; Bulgaria: Bulgarian;
Cambodia: Cambodian; Cameroon: Cameroonian; Canada: Canadian; Chad: Chadian; Chile: Chilean;
China / People's Republic of China: Chinese; Colombia: Colombian; Costa Rica: Costa Rican; Croatia: Croatian;
Cuba: Cuban; Cyprus: Cypriot; Czech Republic / Czechia: Czech; Czechoslovakia: Czechoslovak; Denmark: Danish, Dane;
Dominican Republic: Dominican; Ecuador: Ecuadorian; Egypt: Egyptian; El Salvador: Salvadoran; England: English;
Eritrea: Eritrean; Estonia: Estonian; Ethiopia: Ethiopian; Fiji: Fijian; Finland: Finnish; France: French;
Gabon: Gabonese; Gambia: Gambian; Georgia: Georgian; Germany: German; Ghana: Ghanaian; Greece: Greek;
Guatemala: Guatemalan; Guinea: Guinean; Guyana: Guyanese; Haiti: Haitian; Honduras: Honduran; Hungary: Hungarian;
Iceland: Icelandic; India: Indian; Indonesia: Indonesian; Iran: Iranian; Iraq: Iraqi;
Ireland / Republic of Ireland: Irish; Israel: Israeli; Italy: Italian; Ivory Coast / Côte d'Ivoire: Ivorian;
Jamaica: Jamaican; Japan: Japanese; Jordan: Jordanian; Kazakhstan: Kazakh, Kazakhstani; Kenya: Kenyan;
Kosovo: Kosovar; Kuwait: Kuwaiti; Kyrgyzstan: Kyrgyz; Laos: Laotian; Latvia: Latvian; Lebanon: Lebanese;
Liberia: Liberian; Libya: Libyan; Lithuania: Lithuanian; Luxembourg: Luxembourgish; Madagascar: Malagasy;
Malawi: Malawian; Malaysia: Malaysian; Mali: Malian; Malta: Maltese; Mauritius: Mauritian; Mexico: Mexican;
Moldova: Moldovan; Monaco: Monegasque; Mongolia: Mongolian; Montenegro: Montenegrin; Morocco: Moroccan;
Mozambique: Mozambican; Myanmar / Burma: Burmese; Namibia: Namibian; Nepal: Nepalese, Nepali;
Netherlands / Kingdom of the Netherlands: Dutch; New Zealand: New Zealander; Nicaragua: Nicaraguan;
Nigeria: Nigerian; North Korea: North Korean; North Macedonia: Macedonian; Northern Ireland: Northern Irish;
Norway: Norwegian; Oman: Omani; Pakistan: Pakistani; Palestine: Palestinian; Panama: Panamanian;
Paraguay: Paraguayan; Peru: Peruvian; Philippines: Filipino, Filipina, Philippine; Poland: Polish;
Portugal: Portuguese; Puerto Rico: Puerto Rican; Qatar: Qatari; Romania: Romanian;
Russia / Russian Federation: Russian; Rwanda: Rwandan; Samoa: Samoan; Saudi Arabia: Saudi, Saudi Arabian;
Scotland: Scottish, Scot; Senegal: Senegalese; Serbia: Serbian; Sierra Leone: Sierra Leonean;
Singapore: Singaporean; Slovakia: Slovak; Slovenia: Slovenian, Slovene; Somalia: Somali;
South Africa: South African; South Korea: South Korean, Korean; Soviet Union / USSR: Soviet; Spain: Spanish, Spaniard;
Sri Lanka: Sri Lankan; Sudan: Sudanese; Sweden: Swedish, Swede; Switzerland: Swiss; Syria: Syrian;
Taiwan: Taiwanese; Tajikistan: Tajik; Tanzania: Tanzanian; Thailand: Thai; Togo: Togolese; Tonga: Tongan;
Trinidad and Tobago: Trinidadian; Tunisia: Tunisian; Turkey / Türkiye: Turkish; Turkmenistan: Turkmen;
Uganda: Ugandan; Ukraine: Ukrainian; United Arab Emirates / UAE: Emirati;
United Kingdom / UK / U.K. / Britain / Great Britain: British, Briton;
United States / United States of America / USA / US / U.S. / U.S.A.: American; Uruguay: Uruguayan;
Uzbekistan: Uzbek; Venezuela: Venezuelan; Vietnam: Vietnamese; Wales: Welsh; Yemen: Yemeni;
Yugoslavia: Yugoslav; Zambia: Zambian; Zimbabwe: Zimbabwean
"""

_ROWS = [
    (tuple(name.strip() for name in names.split("/")), [adjective.strip() for adjective in adjectives.split(",")])
    for names, adjectives in (row.split(":") for row in _TABLE.split(";"))
]

COUNTRIES = {name_key(name): names for names, _ in _ROWS for name in names}
"""From the key of any name of a country to all its names, the usual one first."""

DEMONYMS = {name_key(adjective): names for names, adjectives in _ROWS for adjective in adjectives}

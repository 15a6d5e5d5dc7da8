"""The English names of countries, and the adjectives and nouns for their people."""

from rdfkbc.link.names import name_key

# name / other names : adjectives
_TABLE = """
Afghanistan: Afghan; Albania: Albanian; Algeria: Algerian; Andorra: Andorran; Angola: Angolan;
Antigua and Barbuda: Antiguan; Argentina: Argentine, Argentinian; Armenia: Armenian; Australia: Australian;
Austria: Austrian; Azerbaijan: Azerbaijani; Bahamas: Bahamian; Bahrain: Bahraini; Bangladesh: Bangladeshi;
Barbados: Barbadian; Belarus: Belarusian; Belgium: Belgian; Belize: Belizean; Benin: Beninese; Bhutan: Bhutanese;
Bolivia: Bolivian; Bosnia and Herzegovina / Bosnia: Bosnian; Botswana: Botswanan; Brazil: Brazilian; Brunei: Bruneian;
Bulgaria: Bulgarian; Burkina Faso: Burkinabe; Burundi: Burundian; Cambodia: Cambodian; Cameroon: Cameroonian;
Canada: Canadian; Cape Verde / Cabo Verde: Cape Verdean; Central African Republic:; Chad: Chadian; Chile: Chilean;
China / People's Republic of China: Chinese; Colombia: Colombian; Comoros: Comorian; Congo: Congolese;
Costa Rica: Costa Rican; Croatia: Croatian; Cuba: Cuban; Cyprus: Cypriot; Czech Republic / Czechia: Czech;
Czechoslovakia: Czechoslovak; Democratic Republic of the Congo / DR Congo:; Denmark: Danish, Dane;
Djibouti: Djiboutian; Dominica:; Dominican Republic: Dominican; East Timor / Timor-Leste: Timorese;
Ecuador: Ecuadorian; Egypt: Egyptian; El Salvador: Salvadoran; England: English; Equatorial Guinea:; Eritrea: Eritrean;
Estonia: Estonian; Eswatini / Swaziland: Swazi; Ethiopia: Ethiopian; Fiji: Fijian; Finland: Finnish; France: French;
Gabon: Gabonese; Gambia: Gambian; Georgia: Georgian; Germany: German; Ghana: Ghanaian; Greece: Greek;
Grenada: Grenadian; Guatemala: Guatemalan; Guinea-Bissau:; Guinea: Guinean; Guyana: Guyanese; Haiti: Haitian;
Honduras: Honduran; Hungary: Hungarian; Iceland: Icelandic; India: Indian; Indonesia: Indonesian; Iran: Iranian;
Iraq: Iraqi; Ireland / Republic of Ireland: Irish; Israel: Israeli; Italy: Italian;
Ivory Coast / Côte d'Ivoire: Ivorian; Jamaica: Jamaican; Japan: Japanese; Jordan: Jordanian;
Kazakhstan: Kazakh, Kazakhstani; Kenya: Kenyan; Kiribati:; Kosovo: Kosovar; Kuwait: Kuwaiti; Kyrgyzstan: Kyrgyz;
Laos: Laotian; Latvia: Latvian; Lebanon: Lebanese; Lesotho:; Liberia: Liberian; Libya: Libyan; Liechtenstein:;
Lithuania: Lithuanian; Luxembourg: Luxembourgish; Madagascar: Malagasy; Malawi: Malawian; Malaysia: Malaysian;
Maldives: Maldivian; Mali: Malian; Malta: Maltese; Marshall Islands: Marshallese; Mauritania: Mauritanian;
Mauritius: Mauritian; Mexico: Mexican; Micronesia:; Moldova: Moldovan; Monaco: Monegasque; Mongolia: Mongolian;
Montenegro: Montenegrin; Morocco: Moroccan; Mozambique: Mozambican; Myanmar / Burma: Burmese; Namibia: Namibian;
Nauru: Nauruan; Nepal: Nepalese, Nepali; Netherlands / Kingdom of the Netherlands: Dutch; New Zealand: New Zealander;
Nicaragua: Nicaraguan; Niger: Nigerien; Nigeria: Nigerian; North Korea: North Korean; North Macedonia: Macedonian;
Northern Ireland: Northern Irish; Norway: Norwegian; Oman: Omani; Pakistan: Pakistani; Palau: Palauan;
Palestine: Palestinian; Panama: Panamanian; Papua New Guinea:; Paraguay: Paraguayan; Peru: Peruvian;
Philippines: Filipino, Filipina, Philippine; Poland: Polish; Portugal: Portuguese; Puerto Rico: Puerto Rican;
Qatar: Qatari; Republic of the Congo:; Romania: Romanian; Russia / Russian Federation: Russian; Rwanda: Rwandan;
Saint Kitts and Nevis:; Saint Lucia:; Saint Vincent and the Grenadines:; Samoa: Samoan; San Marino:;
Saudi Arabia: Saudi, Saudi Arabian; Scotland: Scottish, Scot; Senegal: Senegalese; Serbia: Serbian;
Seychelles: Seychellois; Sierra Leone: Sierra Leonean; Singapore: Singaporean; Slovakia: Slovak;
Slovenia: Slovenian, Slovene; Solomon Islands:; Somalia: Somali; South Africa: South African;
South Korea: South Korean, Korean; South Sudan: South Sudanese; Soviet Union / USSR: Soviet; Spain: Spanish, Spaniard;
Sri Lanka: Sri Lankan; Sudan: Sudanese; Suriname: Surinamese; Sweden: Swedish, Swede; Switzerland: Swiss;
Syria: Syrian; São Tomé and Príncipe:; Taiwan: Taiwanese; Tajikistan: Tajik; Tanzania: Tanzanian; Thailand: Thai;
Togo: Togolese; Tonga: Tongan; Trinidad and Tobago: Trinidadian; Tunisia: Tunisian; Turkey / Türkiye: Turkish;
Turkmenistan: Turkmen; Tuvalu: Tuvaluan; Uganda: Ugandan; Ukraine: Ukrainian; United Arab Emirates / UAE: Emirati;
United Kingdom / UK / U.K. / Britain / Great Britain: British, Briton;
United States / United States of America / USA / US / U.S. / U.S.A.: American; Uruguay: Uruguayan; Uzbekistan: Uzbek;
Vanuatu:; Vatican City:; Venezuela: Venezuelan; Vietnam: Vietnamese; Wales: Welsh; Yemen: Yemeni; Yugoslavia: Yugoslav;
Zambia: Zambian; Zimbabwe: Zimbabwean
"""

_ROWS = [
    (tuple(name.strip() for name in names.split("/")), [adjective.strip() for adjective in adjectives.split(",")])
    for names, adjectives in (row.split(":") for row in _TABLE.split(";"))
]

COUNTRIES = {name_key(name): names for names, _ in _ROWS for name in names}
"""From the key of any name of a country to all its names, the usual one first."""

DEMONYMS = {name_key(adjective): names for names, adjectives in _ROWS for adjective in adjectives if adjective}

"""The words for the senses that can absorb a negation.

Each entry is a language's code and a regular expression for one whole word in lower case, in which * stands for any
letters. In Chinese and Japanese it may match any part of a text.
"""

SENSES = {
    "forget": (
        "en=forg[eo]t* de=verg[eia][sß]* nl=verg(eet|eten|at)* fr=oubli* es=olvid* it=dimentic*|scord* "
        "pt=esque[cç]* pl=zapom[ni]* cs=*zapom[eění]* ru=заб[уы][дтлв]* uk=забу* zh=忘 ja=忘れ sv=glöm* da=glem* "
        "nb=glem* ro=uit[aăe]* tr=unut* ko=잊*"
    ),
    "hesitate": (
        "en=hesitat* de=*zöger*|scheu* nl=*aarzel* fr=hésit* es=dud[ea]*|vacil* it=esit[aei]* pt=hesit* pl=*waha* "
        "cs=*váh[ae]j* ru=стесня*|колебл* uk=вага[йт]*|соромт* zh=犹豫|猶豫 ja=遠慮|ためら"
    ),
    "until": (
        "en=until|till|before|prior de=bis|vor|bevor|ehe nl=tot|totdat|voordat fr=avant|jusqu* es=hasta|antes "
        "it=fino|finché|prima pt=até|antes pl=dopóki|przed|zanim cs=dokud|před|dříve ru=до|пока|раньше "
        "uk=до|[пд]оки|раніше zh=直到|前 ja=まで|前"
    ),
    "only": (
        "en=only|just de=nur nl=alleen fr=seulement es=s[oó]lo|solamente it=solo|soltanto pt=só|apenas|somente "
        "pl=tylko cs=jen|jenom|pouze ru=только uk=тільки|лише zh=只 ja=だけ"
    ),
    "why": (
        "en=why de=warum|wieso|weshalb nl=waarom fr=pourquoi es=qué it=perché pt=que pl=dlaczego|czemu cs=proč "
        "ru=почему uk=чому zh=为什么|為什麼 ja=なぜ"
    ),
    "far": (
        "en=far de=weit|fern nl=ver fr=loin es=lejos it=lontan*|distant* pt=longe pl=dalek* cs=dalek* ru=далек* "
        "uk=далек* zh=远|遠 ja=遠"
    ),
    "near": (
        "en=near|nearby|close de=nahe?|nähe nl=dichtbij|vlakbij fr=près|proches? es=cerca* it=vicin* "
        "pt=perto|próxim* pl=blisk* cs=blízk*|kousek ru=рядом|близк*|поблизости uk=поруч|близьк*|поряд zh=近 ja=近"
    ),
    "easy": (
        "en=eas(y|ily)|simple de=leicht*|einfach* nl=(ge)?makkelijk*|eenvoudig* fr=facile*|simples? "
        "es=fácil*|sencill* it=facil*|semplic* pt=fác[ie]*|simples pl=łatw* cs=snadn*|lehk*|jednoduch* "
        "ru=л[её]гк*|прост* uk=легк*|прост* zh=容易|简单|簡單 ja=簡単|容易"
    ),
    "hard": (
        "en=hard|difficult|tough de=schwer*|schwierig* nl=moeilijk*|lastig* fr=difficile*|dure?s? es=difícil* "
        "it=difficil* pt=difíc* pl=trudn* cs=těžk*|obtížn* ru=трудн*|сложн* uk=важк*|складн* zh=难|難 ja=難"
    ),
    "cheap": (
        "en=cheap*|affordable de=billig*|günstig* nl=goedko* fr=abordables?|économiques? es=barat*|económic* "
        "it=economic* pt=barat* pl=tani* cs=levn* ru=деш[её]в* uk=дешев* zh=便宜 ja=安"
    ),
    "dear": (
        "en=expensive|costly de=teu[er]* nl=duur|dure fr=ch[eè]re?s?|coûteu* es=car[oa]s? it=car[oaie]|costos* "
        "pt=car[oa]s? pl=drog* cs=drah* ru=дорог* uk=дорог* zh=贵|貴 ja=高[いくか]"
    ),
    "good": (
        "en=good|well|fine de=gut* nl=goede? fr=bon(ne)?s?|bien es=buen*|bien it=buon*|bene pt=bo[ma]|bem pl=dobr* "
        "cs=dob[rř]* ru=хорош* uk=добр*|гарн* zh=好 ja=良|[よい]い|よく"
    ),
    "bad": (
        "en=bad*|poor* de=schlecht* nl=slechte? fr=mauvais*|mal es=mal[oa]?s? it=cattiv*|male pt=mau|má|mal|ruim "
        "pl=zł[yae]|źle cs=špatn* ru=плох* uk=поган* zh=坏|壞|差 ja=悪"
    ),
    "open": (
        "en=open* de=*öffne*|offen* nl=open*|geopend* fr=ouv[re]* es=abr[aeií]*|abiert* it=apr[aeio]*|apert* "
        "pt=abr[aei]*|abert* pl=otw* cs=*otev* ru=откр* uk=відкри*|відчин* zh=开|開 ja=開"
    ),
    "closed": (
        "en=clos(e[sd]?|ing)|shut de=schließ*|geschlossen* nl=sluit*|gesloten|dicht fr=ferm* es=cerra*|cierr* "
        "it=chiu[sd]* pt=fech* pl=zam[ky]* cs=*zav[řír]* ru=закр* uk=закри*|зачин* zh=关|關 ja=閉"
    ),
    "know": (
        "en=kn[oe]w* de=weiß*|wiss*|wusst*|kenn* nl=weet|weten|wist* fr=sai[st]|sav*|conna[iî]* "
        "es=sé|sab*|cono[cz]* it=s[oa]|sap*|sanno|conosc* pt=sei|sab*|conhe[cç]* pl=wie*|zna* cs=*ví*|*zná* ru=зна* "
        "uk=зна* zh=知道 ja=知"
    ),
    "ignore": ("fr=ignor* es=ignor*|descono[cz]* it=ignor* pt=ignor*|desconhe[cç]*"),
    "move": (
        "en=mov(e[sd]?|ing) de=beweg* nl=bewe* fr=boug* es=muev*|mov[ei]* it=muov* pt=mex*|mov[ae]* pl=rusz* "
        "cs=*hýb* ru=двига*|шевел* uk=руха* zh=动|動 ja=動"
    ),
    "leave": (
        "en=leav(es?|ing)|left de=verl[aäi][seß]* nl=verla* fr=quitt*|part[ei]* es=sal[gei]*|abandon* "
        "it=lasci*|usc* pt=sai*|deix* pl=opu[sś]*|wychod* cs=*opou[sš]*|*odcház* ru=поки[дн]*|уход*|выход* "
        "uk=залиша[йє]те|виход* zh=离开|離開 ja=離れ"
    ),
    "stay": (
        "en=stay*|remain*|still de=bleib*|still* nl=blij[fv]*|stil* fr=rest[eé]*|immobiles? "
        "es=qu[eé]d*|quiet*|perman* it=rest[aei]*|riman*|ferm[oaie] pt=fi[cq]*|parad*|perman* pl=(po)?zost* "
        "cs=zůst* ru=оста[вн]*|замри*|стой* uk=залишайтеся|стій* zh=留|待在 ja=留ま|とどま|じっと"
    ),
    "worry": (
        "en=worr*|fear*|afraid de=sorg*|angst nl=zorgen|bang fr=inqui[eè]t*|peur|souci* es=preocup*|miedo "
        "it=preoccup*|paura pt=preocup*|medo pl=martw*|bój* cs=*boj*|starost* ru=волн*|беспоко*|пережив*|бой* "
        "uk=хвилю*|турбу* zh=担心|擔心|怕 ja=心配"
    ),
    "calm": (
        "en=calm|relax*|assured de=(be)?ruhig* nl=rustig|gerust fr=tranquille*|rassur* es=tranquil*|descuid* "
        "it=tranquill* pt=tranquil*|calma pl=spokoj* cs=klid* ru=(ус)?споко* uk=(за)?спок* zh=放心 ja=安心|大丈夫"
    ),
    "doubt": (
        "en=doubt* de=*zweif* nl=twijf* fr=dout* es=dud* it=dubbi*|dubit* pt=d[uú]vid* pl=wątp* cs=*pochyb* "
        "ru=сомне* uk=сумнів* zh=疑 ja=疑"
    ),
    "sure": (
        "en=sure*|certain*|definitely de=sicher*|bestimmt nl=zeker fr=sûre*|certain* es=segur* it=sicur*|cert* "
        "pt=cert* pl=pewn* cs=jist*|určitě ru=уверен*|точно|наверняка uk=впевнен*|точно zh=肯定|一定 ja=確|きっと"
    ),
    "wait": (
        "en=wait de=*warten nl=wachten fr=attendre es=esperar it=aspettare pt=esperar pl=doczekać cs=dočkat "
        "ru=дожда* uk=дочека* zh=等|待 ja=待"
    ),
    "long for": (
        "en=forward|eager|excited de=freu*|gespannt nl=verheug*|kijk fr=hâte es=ganas|deseando|ansios* it=vedo "
        "pt=ansios* pl=ciesz* cs=těš* ru=нетерпением uk=нетерпінням zh=期待 ja=楽しみ"
    ),
    "long": (
        "en=long de=lange? nl=lang fr=longtemps|long es=mucho it=molto pt=muito pl=długo cs=dlouho ru=долго "
        "uk=довго zh=久 ja=長"
    ),
    "soon": (
        "en=soon|quick*|short* de=bald|schnell|kurz nl=snel|kort fr=bientôt|rapide*|vite es=pronto|rápid*|breve "
        "it=presto|veloce*|breve pt=logo|rápid*|breve pl=szybk*|wkrótce cs=brzy|rychl* ru=быстр*|скоро "
        "uk=швидк*|скоро zh=快 ja=すぐ"
    ),
    "remember": (
        "en=remember*|recall* de=*erinner* nl=herinner* fr=souvien*|souven*|rappel* es=rec(o|ue)rd*|acuerd[oa]s? "
        "it=ricord* pt=lembr* pl=pamięt* cs=*pamat* ru=помн* uk=пам['’]ят* zh=记得|記得 ja=覚え"
    ),
    "miss": (
        "en=miss de=verpass*|entgehen nl=mis|missen fr=manque[zr]?|rate[zr]? es=pierda*|perder* "
        "it=perd(ere|ete|erti) pt=perca* pl=przegap* cs=*zmešk*|ujít ru=[пу]*пустите? uk=пропуст* zh=错过|錯過 ja=逃"
    ),
    "seize": (
        "en=catch|seize|advantage de=nutze* nl=profiteer fr=profite* es=aprovech* it=approfitt* pt=aproveit* "
        "pl=skorzyst* cs=využij* ru=воспользу*|успей* uk=скориста*|встигн* zh=抓住|把握 ja=機会に"
    ),
    "late": (
        "en=late de=(ver)?spät* nl=laat fr=retard es=tarde it=ritardo|tardi pt=atras* pl=spóźni* cs=pozdě "
        "ru=опазд*|опозда* uk=запізн*|спізн* zh=迟到|遲到 ja=遅"
    ),
    "punctual": (
        r"en=punctual*|on\stime de=pünktlich* nl=op\stijd fr=ponctuel*|à\sl['’]heure es=puntual*|a\stiempo "
        r"it=puntual*|in\sorario pt=pontual* pl=punktualn* cs=včas ru=вовремя uk=вчасно zh=准时|準時 ja=時間[通ど]"
    ),
    "true": (
        "en=true|correct de=wahr|richtig|stimmt nl=waar|juist fr=vraie?s? es=verdad|cierto it=ver[oa] pt=verdade "
        "pl=prawd[aą] cs=pravda ru=правда uk=правда zh=真 ja=本当"
    ),
    "false": (
        "en=false|lie de=falsch|lüge nl=leugen|fout fr=faux|fausse|mensonge es=fals[oa]|mentira it=fals[oa]|bugia "
        "pt=fals[oa]|mentira pl=fałsz*|kłamstwo cs=lež ru=ложь|враньё uk=брехня zh=假 ja=嘘"
    ),
    "taken": (
        "en=taken|occupied|busy de=be(setz|leg)t* nl=bezet fr=occupé* es=ocupad* it=occupat* pt=ocupad* pl=zajęt* "
        "cs=obsazen* ru=занят* uk=зайнят* zh=占|忙 ja=埋ま|忙"
    ),
    "vacant": (
        "en=free|vacant de=freie?[nrs]? nl=vrij fr=libres? es=libres? it=liber[oaie] pt=livres? pl=woln* cs=voln* "
        "ru=свобод* uk=вільн* zh=空 ja=空|暇"
    ),
}
# To negate one of these is to say the other.
OPPOSITES = (
    ("far", "near"),
    ("easy", "hard"),
    ("cheap", "dear"),
    ("good", "bad"),
    ("open", "closed"),
    ("know", "ignore"),
    ("move", "stay"),
    ("leave", "stay"),
    ("worry", "calm"),
    ("doubt", "sure"),
    ("wait", "long for"),
    ("long", "soon"),
    ("remember", "forget"),
    ("miss", "seize"),
    ("late", "punctual"),
    ("true", "false"),
    ("taken", "vacant"),
)
